import json
from contextlib import suppress
from dataclasses import asdict

from sayso.errors import SaysoError
from sayso.patterns.grammar import Grammar, bracketed
from sayso.patterns.rules import Rule, words_in
from sayso.patterns.templates import Template, Templates
from sayso.patterns.tokens import Collection
from sayso.records import LANGUAGES, Document
from sayso.text.markup import readable

FRAGMENTS = [*"a  '’-,.@€%_", "Very ", "good ", "l'", "dogs' ", "1,5", "2019 ", "www.", "ΟΣ"]
JSON = [*'[]{}",:-0', "null", "1e999", "\\ud800", "[" * 2000]
TEMPLATE = Template("it", "en", "p", (("is",), ("very", "very very"), ("good", "NUMBER")))


def damage(path, chance):
    content = path.read_text("utf-8")
    if chance.random() < 0.3:
        path.write_text(chance.damaged(content, JSON), "utf-8")
    else:
        path.write_text(json.dumps(chance.damaged_json(json.loads(content))))


def grammar_of(chance):
    """Of any shape, and so perhaps vast or very ambiguous."""
    rules = []

    def symbol():
        if rules and chance.random() < 0.6:
            return chance.randrange(max(len(rules) - 4, 0), len(rules))
        return chance.choice(["a", "b", "(", "l'x", "é", "\\"])

    for _ in range(chance.randint(0, 10)):
        parts, is_class = tuple(chance.some(symbol, 3, 1)), chance.random() < 0.5
        classes = [rules[n] for n in parts if isinstance(n, int) and rules[n].is_class]
        uses = () if is_class else tuple((1,) * len(each.parts) for each in classes)
        rules.append(Rule(is_class, parts, 0, 1, uses))
    return Grammar(rules, {tuple(chance.some(symbol, 3, 1)): n for n in (1, 2)})


def check_grammar(grammar, path):
    # A word may be blank or hold a space, and then a generated sentence does not split back.
    lists = [*grammar.paths, *(rule.parts for rule in grammar.rules)]
    words = [each for symbols in lists for each in symbols if isinstance(each, str)]
    for sentence in grammar.generate(2):
        if len(sentence) < 100 and words_in(" ".join(words)) == words:
            assert bracketed(grammar.parse(sentence)), sentence
    json.dumps([*map(asdict, grammar.patterns())], allow_nan=False)
    grammar.save(path)
    again = Grammar.load(path)
    assert (again.rules, again.paths) == (grammar.rules, grammar.paths)


def test_a_saved_phrase_matches_the_text_that_it_came_from(fuzz, tmp_path):
    def case(chance):
        text, lang = chance.text(FRAGMENTS, 8), chance.choice(LANGUAGES)
        collection = Collection(lang)
        collection.add(Document(text))
        clauses = " ".join(collection.words[each] or "|" for each in collection.text).split("|")
        saved = [Template("t", lang, "p", ((each.strip(),),)) for each in clauses if each.strip()]
        Templates(saved).save(tmp_path / "t.json")
        loaded = Templates.load(tmp_path / "t.json") if saved else Templates([])
        assert loaded.templates == tuple(saved), repr(text)
        found = list(loaded.extract([text]))
        assert len(found) >= len(saved), repr(text)
        for each in found:
            assert text[each.start : each.end] == each.text
            assert readable(each.text).text.strip(), repr(text)

    fuzz(case)


def test_a_damaged_pattern_file_works_or_is_refused(fuzz, tmp_path):
    def case(chance):
        Templates([TEMPLATE]).save(path := tmp_path / "t.json")
        damage(path, chance)
        text = f"It is very very good, is very 3 {chance.text(FRAGMENTS)}"
        with suppress(SaysoError):
            loaded = Templates.load(path)
            for each in loaded.extract([text]):
                for span in (each, *(slot.value for slot in each.slots)):
                    assert text[span.start : span.end] == span.text
            loaded.save(path)
            assert Templates.load(path).templates == loaded.templates

    fuzz(case)


def test_matching_takes_linear_time(fuzz):
    def case(chance):
        alternatives = ["a", "a", "a a", "a a a", "b", "a b"]
        parts = chance.some(lambda: tuple(chance.choices(alternatives, k=3)), 12, 1)
        templates = Templates([Template("a", "en", "p", tuple(parts))])
        unit = chance.choice(["a ", "a a b ", chance.text(FRAGMENTS, 2)])
        chance.check_linear(lambda size: list(templates.extract([unit * size])), 150)

    fuzz(case)


def test_a_grammar_parses_its_own_sentences_and_comes_back_the_same(fuzz, tmp_path):
    fuzz(lambda chance: check_grammar(grammar_of(chance), tmp_path / "g.json"))


def test_a_damaged_grammar_works_or_is_refused(fuzz, tmp_path):
    def case(chance):
        grammar_of(chance).save(path := tmp_path / "g.json")
        damage(path, chance)
        with suppress(SaysoError):
            grammar = Grammar.load(path)
            check_grammar(grammar, path)
            grammar.to_cfg()

    fuzz(case)
