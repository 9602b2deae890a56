// OpenGL ES 2 has no depth texture, so the depth goes into red and green.

varying vec4 own;
varying vec3 mapping;

void main() {
    float steps = 255.0 * mapping.z;
    gl_FragColor = vec4(floor(steps) / 255.0, fract(steps), 0.0, 1.0);
}
