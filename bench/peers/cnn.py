"""The model of cnn.toml and, as a program, its work in a plain PyTorch loop. Usage: cnn.py torch

Two trials of Adam on a convolutional network and made-up images, with the full gradient at every fiftieth update.
"""

import copy

import torch
from timing import report
from torch import nn

UPDATES, STRIDE = 100, 50

torch.manual_seed(0)
rows = 1024
labels = torch.arange(rows) % 10
images = torch.randn(10, 1, 28, 28)[labels] / 8 + torch.randn(rows, 1, 28, 28)
features = [nn.Conv2d(1, 32, 3), nn.ReLU(), nn.Conv2d(32, 64, 3), nn.ReLU(), nn.MaxPool2d(2), nn.Dropout(0.25)]
model = nn.Sequential(*features, nn.Flatten(), nn.Linear(9216, 128), nn.ReLU(), nn.Linear(128, 10))


def loss(model: nn.Module, batch: torch.Tensor) -> torch.Tensor:
    return nn.functional.cross_entropy(model(images[batch]), labels[batch])


def work() -> float:
    finals = []
    for _ in range(2):
        net = copy.deepcopy(model)
        optimizer = torch.optim.Adam(net.parameters(), lr=1e-4)
        for k in range(UPDATES + 1):
            if k % STRIDE == 0:
                optimizer.zero_grad()
                full = loss(net.eval(), torch.arange(rows))
                full.backward()
            if k < UPDATES:
                optimizer.zero_grad()
                loss(net.train(), torch.randint(rows, (64,))).backward()
                optimizer.step()
        finals.append(full.item())
    return sum(finals) / len(finals)


if __name__ == "__main__":
    torch.optim.Adam(model.parameters())  # the first optimizer imports much more of PyTorch
    report(work)
