import re

from sayso.records import LANGUAGES
from sayso.text.language import detect_language
from sayso.text.markup import readable
from sayso.text.sentences import LONGEST_SENTENCE, split_sentences
from sayso.text.words import whole_words

FRAGMENTS = [
    *".!?…\n -–*>•()\"'«»¿:;,@=/12😍\ufe0f\ud800",
    ". ",
    "1. ",
    "2) ",
    " :) ",
    "\\n",
    "\\r",
]
FRAGMENTS += ["a", "I", "Word", "word ", "Mr", "etc", "no", "com", "www.", "e\u0301"]
FRAGMENTS += ["<br>", "<p ", "<a ", "&lt;br&gt;", "&#10;", "&#xd800;", "&nbsp;", "&quot;", "&"]
# What may lie between sentences and yet has letters in it.
MARKUP = re.compile(r"(<|&lt;)/?(br|p|hr|li)(\s[^<>&]*)?/?(>|&gt;)|\\[rn]|&nbsp;", re.IGNORECASE)


def test_sentences_slice_back_and_lose_no_letter(fuzz):
    def case(chance):
        text = chance.text(FRAGMENTS, 40) * chance.choice([1] * 50 + [100])
        position, between = 0, []
        for sentence in split_sentences(text, chance.choice(LANGUAGES)):
            assert position <= sentence.start < sentence.end, repr(text)
            assert text[sentence.start : sentence.end] == sentence.text == sentence.text.strip()
            assert len(sentence.text) <= LONGEST_SENTENCE
            between.append(text[position : sentence.start])
            position = sentence.end
        left_out = MARKUP.sub("", " ".join([*between, text[position:]]))
        assert not re.search(r"[^\W\d_]", left_out), repr(text)

    fuzz(case)


def test_markup_words_and_language_take_any_text(fuzz):
    def case(chance):
        text = chance.text(FRAGMENTS, 30)
        shown = readable(text)
        offsets = [*map(shown.source_offset, range(len(shown.text) + 1))]
        assert offsets == sorted(set(offsets)), repr(text)
        assert offsets[-1] == len(text)
        assert shown.text.encode().decode() == shown.text
        if extent := whole_words(text, *sorted(chance.choices(range(len(text) + 1), k=2))):
            assert 0 <= extent[0] < extent[1] <= len(text), repr(text)
        assert detect_language(text)

    fuzz(case)


def test_splitting_takes_linear_time(fuzz):
    def case(chance):
        before, unit, after = (chance.text(FRAGMENTS, chance.choice([1, 3])) for _ in range(3))

        def work(size):
            text = before + unit * size + after
            split_sentences(text, "en")
            readable(text)

        chance.check_linear(work, chance.choice([500] * 30 + [20_000]))

    fuzz(case)
