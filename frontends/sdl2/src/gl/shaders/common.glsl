// Before every fragment shader. The constants of `truestep_render::shading` come before this.

#ifdef GL_FRAGMENT_PRECISION_HIGH
precision highp float;
#else
precision mediump float;
#endif

uniform vec3 haze;
uniform float fog;
// The low and the high corner of each body of water.
uniform vec3 pools[2 * MAX_POOLS];
uniform float poolCount;

float throughFog(float metres) {
    return exp(-fog * metres * metres);
}

// Tints what is seen along a unit ray at a distance by the water that the ray crosses.
vec3 flooded(vec3 colour, vec3 ray, float metres) {
    for (int pool = 0; pool < MAX_POOLS; pool++) {
        if (float(pool) >= poolCount) break;
        vec3 safe = ray + 1e-9 * step(abs(ray), vec3(1e-9));
        vec3 one = pools[2 * pool] / safe, other = pools[2 * pool + 1] / safe;
        vec3 near = min(one, other), far = max(one, other);
        float enters = max(max(near.x, near.y), max(near.z, 0.0));
        float leaves = min(min(far.x, far.y), min(far.z, metres));
        if (enters < leaves) {
            vec3 deep = mix(haze, DEEP, throughFog(enters));
            colour = mix(deep, colour, (1.0 - FILM) * CLARITY / (CLARITY + leaves - enters));
            if (enters == other.y) colour = mix(colour, haze, WATER_GLOSS * pow(1.0 - abs(ray.y), 5.0));
        }
    }
    return colour;
}
