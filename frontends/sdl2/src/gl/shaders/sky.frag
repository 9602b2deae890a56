uniform sampler2D clouds;

// From the screen's coordinates to a ray.
uniform mat4 toRay;
uniform vec3 sun;
uniform vec3 zenith;
uniform float overcast;

varying vec2 spot;

void main() {
    vec3 ray = normalize((toRay * vec4(spot, 1.0, 0.0)).xyz);
    float rise = max(ray.y, 1e-4), brightness = 1.0 - 0.7 * overcast;
    vec3 sky = mix(haze, zenith, 1.3 * rise / (rise + 0.3));

    vec2 overhead = ray.xz * CLOUD_HEIGHT / (rise + 0.22) + 0.5 / CLOUD_SIDE;
    float density = texture2D(clouds, overhead).r * 255.0 / 128.0 - 1.0;
    vec3 cloud = mix(CLOUD, CLOUD_SHADE, smoothstep(0.3, 0.75, density));
    sky = mix(sky, cloud, smoothstep(0.04, 0.42, density) * smoothstep(0.0, 0.14, rise) * brightness);
    float glow = smoothstep(0.88, 1.0, dot(ray, sun));
    sky = mix(sky, vec3(1.0), glow * glow * glow * brightness);
    gl_FragColor = vec4(flooded(mix(haze, sky, throughFog(FOG_HEIGHT / rise)), ray, 1e9), 1.0);
}
