// Its rows run from the top, and its bytes are blue, green, red and alpha.
uniform sampler2D skin;

varying vec2 spot;

void main() {
    gl_FragColor = texture2D(skin, vec2(0.5, -0.5) * spot + 0.5).bgra;
}
