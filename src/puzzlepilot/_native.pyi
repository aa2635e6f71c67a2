"""Types of the compiled kernels in native/."""
