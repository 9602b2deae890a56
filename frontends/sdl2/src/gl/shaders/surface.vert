attribute vec3 position;
attribute vec3 normal;
// Its alpha says whether the part's colour multiplies it.
attribute vec4 colour;
attribute vec2 uv;
// Shine, the share that it mirrors, and whether it has the ground's pattern.
attribute vec4 finish;

uniform mat4 toScreen;
uniform mat4 place;
uniform vec3 partColour;
// What a mesh has as a whole: the share that it mirrors, and whether it is ground.
uniform vec2 partFinish;
uniform vec3 toSun;

varying vec3 at;
varying vec3 facing;
varying vec3 own;
// Its texture's coordinates, its gloss, and its depth.
varying vec4 mapping;
// The share that it mirrors, and that it is patterned.
varying vec2 ground;

void main() {
    at = (place * vec4(position, 1.0)).xyz;
    facing = normalize((place * vec4(normal, 0.0)).xyz);
    gl_Position = toScreen * vec4(at, 1.0);
    own = colour.rgb * mix(vec3(1.0), partColour, colour.a);
    ground = finish.yz + partFinish * step(LEAST_GROUND_RISE, facing.y);

    // Schlick's approximation of Fresnel's law, and Blinn's glint of the sun.
    vec3 toEye = -normalize(at);
    float sky = LEAST_GLOSS + pow(max(1.0 - abs(dot(toEye, facing)), 0.0), 5.0);
    float glint = pow(max(dot(normalize(toEye + toSun), facing), 0.0), 64.0);
    mapping = vec4(uv, finish.x * min(0.7 * sky + glint, 1.0), gl_Position.w);
}
