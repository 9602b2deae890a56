uniform sampler2D skin;

varying vec4 own;
varying vec3 mapping;

void main() {
    vec4 texel = own * texture2D(skin, mapping.xy);
    gl_FragColor = vec4(texel.rgb * texel.a, texel.a);
}
