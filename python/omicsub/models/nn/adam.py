"""The optimiser of both networks."""

from __future__ import annotations

from collections.abc import Iterable

import torch
from torch import Tensor
from torch.optim.adam import adam

FUSES_ON_CPU = torch.__version__ >= "2.4"  # it saves a tenth of a small cohort's training


class Adam:
    """torch's Adam step. `torch.optim.Adam` would import the compiler, which takes longer than a small fit."""

    def __init__(self, parameters: Iterable[Tensor], rate: float) -> None:
        self.parameters = list(parameters)
        self.rate = rate
        self.means = [torch.zeros_like(parameter) for parameter in self.parameters]
        self.squares = [torch.zeros_like(parameter) for parameter in self.parameters]
        self.steps = [parameter.new_zeros(()) for parameter in self.parameters]

    def freeze(self, parameters: Iterable[Tensor]) -> None:
        """Stop moving these, which their momentum would do without any gradient."""
        for frozen in parameters:
            position = [own is frozen for own in self.parameters].index(True)
            del self.parameters[position], self.means[position], self.squares[position], self.steps[position]

    def descend(self, loss: Tensor) -> None:
        gradients = torch.autograd.grad(loss, self.parameters, materialize_grads=True)
        with torch.no_grad():
            adam(
                self.parameters,
                [gradient.contiguous() for gradient in gradients],
                self.means,
                self.squares,
                [],
                self.steps,
                fused=(fused := loss.is_cuda or FUSES_ON_CPU),
                foreach=not fused,
                amsgrad=False,
                beta1=0.9,
                beta2=0.999,
                lr=self.rate,
                weight_decay=0.0,
                eps=1e-8,
                maximize=False,
            )
