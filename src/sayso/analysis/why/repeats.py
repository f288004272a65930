"""Gathering the answers that say the same thing."""

from collections.abc import Sequence

import numpy as np

from sayso.analysis.grouping import group_phrases
from sayso.analysis.lexicon import known_language, words_of
from sayso.analysis.meaning import Meanings
from sayso.analysis.phrases import Vocabulary
from sayso.analysis.stance import stances
from sayso.analysis.why.answers import Answer

_FEWEST = 2


def group_answers(answers: Sequence[Answer]) -> list[list[Answer]]:
    """One question's answers in groups, each with a document once and its best answer first.

    Groups are in order of their best score, raised a little for each doubling of their size.
    """
    if not answers:
        return []
    vocabulary, question = Vocabulary(), answers[0].question
    asked = vocabulary.read([question], [known_language(question, answers[0].lang)])
    # Every answer repeats the question's words, so only its other words tell answers apart.
    subject = {vocabulary.concepts[each] for each in asked.concepts.tolist()}
    texts = [each.reason.text if each.reason else each.text for each in answers]
    phrases = vocabulary.read(texts, [each.lang for each in answers])
    everything = np.ones(len(answers), bool)
    meanings = Meanings.of(phrases, everything, ignored=subject)
    numbers = group_phrases(meanings, stances(phrases, "statement"), everything, _FEWEST)
    groups: dict[object, dict[object, Answer]] = {}
    for answer, text, number in zip(answers, texts, numbers.tolist(), strict=True):
        group = groups.setdefault(number if number >= 0 else tuple(words_of(text)), {})
        group.setdefault((answer.file, answer.doc), answer)
    listed = [list(group.values()) for group in groups.values()]
    return sorted(listed, key=lambda group: -group[0].score - 0.04 * np.log2(len(group)))
