// Covers the screen, behind all else.

attribute vec3 position;

varying vec2 spot;

void main() {
    spot = position.xy;
    gl_Position = vec4(spot, 1.0, 1.0);
}
