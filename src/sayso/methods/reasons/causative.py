"""`why-causative`: `why-logitboost` with the paper's future work, causative verbs and nouns."""

from sayso.methods.reasons import why
from sayso.training.methods import Job

METHOD = "why-causative"
CAUSATIVES = 100


def train(job: Job) -> None:
    why.train(job, METHOD, CAUSATIVES)
