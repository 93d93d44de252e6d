"""A copy of a model's tensors, put aside where a later drift cannot spoil it."""

from torch import Tensor


class Snapshot:
    def __init__(self, *tensors: Tensor) -> None:
        self._tensors = tensors
        self.copies = tuple(tensor.clone() for tensor in tensors)

    def keep(self) -> None:
        for copy, tensor in zip(self.copies, self._tensors, strict=True):
            copy.copy_(tensor)

    def restore(self) -> None:
        """Forget all that was learnt since `keep`."""
        for copy, tensor in zip(self.copies, self._tensors, strict=True):
            tensor.copy_(copy)
