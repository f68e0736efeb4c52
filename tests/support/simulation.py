"""Simulated agents. Each function gives a figure for every task and trial."""

import numpy
from scipy.special import expit

CHECKPOINTS = 6


def new_tasks(chance, count):
    """How easy each task is for every agent."""
    return chance.normal(0, 0.8, size=count)


def pass_rates(chance, skill, tasks, trials=3):
    """Rates that fall with each checkpoint, and in which a trial's luck carries over."""
    fit = chance.normal(0, 0.4, size=(len(tasks), 1, 1))
    luck = chance.normal(0, 0.4, size=(len(tasks), trials, CHECKPOINTS)).cumsum(axis=2)
    ease = skill + tasks[:, None, None] + fit + luck - 0.2 * numpy.arange(CHECKPOINTS)
    return (chance.binomial(20, expit(ease)) / 20).mean(axis=2)


def costs(chance, price, tasks, trials=3):
    """Dollars, which are skewed, and vary more on a hard task."""
    fit = chance.normal(0, 0.2, size=(len(tasks), 1))
    return price * numpy.exp(fit - tasks[:, None] / 2 + chance.normal(0, 0.3, (len(tasks), trials)))


def collapsing(chance, rates, share):
    """The same, but nothing passes on this share of the tasks."""
    return rates * (chance.random((len(rates), 1)) >= share)
