// For veils, and for what casts a shadow.

attribute vec3 position;
attribute vec4 colour;
attribute vec2 uv;

uniform mat4 toScreen;
uniform mat4 place;

varying vec4 own;
// Its texture's coordinates, and its depth from 0 to 1 if the projection is parallel.
varying vec3 mapping;

void main() {
    gl_Position = toScreen * (place * vec4(position, 1.0));
    own = colour;
    mapping = vec3(uv, 0.5 * gl_Position.z + 0.5);
}
