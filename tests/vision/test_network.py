import numpy as np

from puzzlepilot.vision.network import Network, softmax


def test_the_network_computes_what_its_layers_say():
    chance = np.random.default_rng(0)
    kernel, bias = chance.normal(size=(3, 3, 2, 4)), chance.normal(size=4)
    dense = chance.normal(size=(16, 3))
    layers = ["conv 2 1", "relu", "pool", "flatten", "dense"]
    arrays = {"w0": kernel, "b0": bias, "w4": dense, "b4": np.ones(3)}
    network = Network(arrays | {"layers": np.array(layers), "labels": np.array(list("abc"))})
    inputs = chance.normal(size=(130, 8, 8, 2)).astype(np.float32)

    padded = np.pad(inputs, ((0, 0), (1, 1), (1, 1), (0, 0)))
    convolved = np.zeros((130, 4, 4, 4))
    for y, x in np.ndindex(4, 4):
        patch = padded[:, 2 * y : 2 * y + 3, 2 * x : 2 * x + 3]
        convolved[:, y, x] = np.einsum("nyxi,yxio->no", patch, kernel) + bias
    pooled = convolved.clip(0).reshape(130, 2, 2, 2, 2, 4).max(axis=(2, 4))
    np.testing.assert_allclose(network(inputs), pooled.reshape(130, 16) @ dense + 1, atol=1e-4)
    assert network(inputs[:0]).shape == (0, 3)


def test_softmax_takes_large_scores():
    np.testing.assert_allclose(softmax(np.array([[1000, 1000, 0]], np.float32)), [[0.5, 0.5, 0]])
