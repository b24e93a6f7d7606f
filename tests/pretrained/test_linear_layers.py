import copy

import torch
from torch import nn

from seedtopics.pretrained.hardware import CPU
from seedtopics.pretrained.linear_layers import use_onednn


def test_outputs_and_gradients_stay_as_they_were():
    with torch.random.fork_rng():
        torch.manual_seed(0)
        plain, inputs = nn.Sequential(nn.Linear(8, 16), nn.GELU(), nn.Linear(16, 2, bias=False)), torch.randn(3, 5, 8)
    use_onednn(quick := copy.deepcopy(plain), CPU)
    with torch.no_grad():
        torch.testing.assert_close(quick(inputs[:, :1]), plain(inputs[:, :1]))
    gradients = [torch.autograd.grad(model(inputs.requires_grad_()).sum(), inputs) for model in (quick, plain)]
    torch.testing.assert_close(*gradients)
