# The broken example is checked only when it is named.
exclude: ["examples/broken/**"]
