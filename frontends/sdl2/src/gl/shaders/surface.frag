uniform sampler2D skin;
uniform sampler2D grass;
uniform sampler2D shadows;
uniform sampler2D reflection;

uniform vec3 eye;
uniform vec3 sun;
uniform vec3 ambient;
uniform vec3 sunlight;
uniform float visibility;
// The eye's place in the pattern, whether that is grass, and the radians that a pixel spans.
uniform vec4 pattern;
// What is under this plane is not drawn.
uniform vec4 floorPlane;
// One over the viewport's size, and its corner. Zero if nothing is mirrored.
uniform vec4 perPixel;
// To each half of the shadow map, and the metres of its texel and of its depth. With no shadows those are zero.
uniform mat4 toShadow[2];
uniform vec4 shadowScales;

varying vec3 at;
varying vec3 facing;
varying vec3 own;
varying vec4 mapping;
varying vec2 ground;

float hidden(vec2 texel, float depth, float range) {
    vec2 stored = texture2D(shadows, (texel + 0.5) / vec2(2.0 * SHADOW_SIDE, SHADOW_SIDE)).rg;
    // A sampler may give half floats, which are good to 10 cm here.
    stored = floor(255.0 * stored + 0.5) / 255.0;
    float behind = (depth - stored.x - stored.y / 255.0) * range;
    return step(0.004, behind) * clamp(2.0 - 2.0 * behind / SHADOW_REACH, 0.0, 1.0);
}

// A point is moved out along its normal, so that it does not shade itself.
float shadow(vec3 normal) {
    vec3 near = (toShadow[0] * vec4(at + 2.0 * shadowScales.x * normal, 1.0)).xyz;
    vec3 far = (toShadow[1] * vec4(at + 2.0 * shadowScales.z * normal, 1.0)).xyz;
    float isFar = step(0.99, max(abs(near.x), max(abs(near.y), abs(near.z))));
    vec3 spot = mix(near, far, isFar);
    float inside = 1.0 - smoothstep(0.85, 0.99, isFar * max(abs(spot.x), max(abs(spot.y), abs(spot.z))));
    if (inside == 0.0 || shadowScales.x == 0.0) return 0.0;

    vec2 texel = (0.5 * spot.xy + vec2(0.5 + isFar, 0.5)) * SHADOW_SIDE - 0.5;
    vec2 first = floor(texel), past = texel - first;
    float depth = 0.5 * spot.z + 0.5, range = mix(shadowScales.y, shadowScales.w, isFar);
    float upper = mix(hidden(first, depth, range), hidden(first + vec2(1.0, 0.0), depth, range), past.x);
    float lower = mix(hidden(first + vec2(0.0, 1.0), depth, range), hidden(first + 1.0, depth, range), past.x);
    return inside * mix(upper, lower, past.y);
}

float grain() {
    vec2 spot = pattern.xy + at.xz;
    float pixel = mapping.w * pattern.w * (1.3 + 0.05 * mapping.w);
    vec2 waves = clamp((abs(4.0 * fract(spot / (2.0 * TILE) + 0.25) - 2.0) - 1.0) * 0.5 * TILE / pixel, -1.0, 1.0);
    // The bias keeps ground at a flat angle from blurring.
    float blades = texture2D(grass, spot / PATTERN_PERIOD + 0.5 / GRASS_SIDE, -1.0).r * 255.0 / 128.0 - 1.0;
    return mix(TILE_CONTRAST * waves.x * waves.y, GRASS_CONTRAST * blades, pattern.z);
}

void main() {
    vec4 texel = texture2D(skin, mapping.xy, -0.5);
    float marks = ground.y * grain();
    if (texel.a < 0.5 || dot(floorPlane, vec4(at, 1.0)) < 0.0) discard;

    vec3 normal = gl_FrontFacing ? facing : -facing;
    float toward = dot(normal, sun);
    float shade = 1.0 - SKY_LIGHT * (1.0 - normal.y) + BOUNCE * max(-toward, 0.0);
    vec3 colour = min(mix(own * texel.rgb, MIRRORED, mapping.z) * shade, 1.0);
    colour *= 1.0 + marks * (1.0 - PALLOR * colour.b);
    colour *= ambient + sunlight * (toward > 0.0 ? toward * (1.0 - shadow(normal)) : 0.0);

    float metres = distance(at, eye), clear = 1.0 - min(mapping.w / visibility, 1.0);
    colour = min(mix(haze, colour, clear * clear * throughFog(metres)), 1.0);
    if (ground.x > 0.0 && perPixel.x > 0.0) {
        vec2 spot = (gl_FragCoord.xy - perPixel.zw) * perPixel.xy;
        colour = mix(colour, texture2D(reflection, vec2(1.0 - spot.x, spot.y)).rgb, ground.x);
    }
    gl_FragColor = vec4(flooded(colour, at / metres, metres), 1.0);
}
