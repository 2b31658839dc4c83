import pytest

from sayso.language.sentences import sentences

PARAGRAPHS = """\
Dr. Rao is in on Monday.|Ask J. Smith for the key.|It costs $4.50.
Take 2.5 mg, e.g. with food.|No driving!|Is that clear?
we moved the launch.|priya owns it.|budget is frozen
Call at 5 p.m.|Bring the forms.
See config.yaml for more.|Use v1.2.3 only.|Mail bo@x.org.
He lives on Elm St.|The door is red.
Visit St. Mary's on Fri. at noon.|Bring milk, eggs, etc.|Then go home.
She said "Stop. Go home." and left.|We stayed.
Wait... it works.|Good.
J. K. Rowling wrote it.|We moved to the U.S.|It rains.
Plan B. is fine.|Room no. 4 is free.|The answer is no.|We left.
Acme Inc. is the supplier.|Hepatitis B.|Booster due in May.
The dose is 5 mg.|Mum is in room 4.|Visiting ends at 8.|3 people may come.
Mr. and Mrs. Jones came.|Prof. Li did not.|Approx. 40 guests.
La Sra. García viene el lunes.|¿Tienes la llave?|Toma vitamina D.|El Dr. Ruiz no está.
Vive en la Avda. de América, núm. 4.|Es el 3.º piso.
Der Termin ist am 3. März.|Bitte z. B. Milch kaufen.|Dr. Weber kommt um 9 Uhr.
Das kostet ca. 40 Euro.|Sie wohnt im 2. Stock.|Die Nr. 5 ist frei.
M. Dupont arrive lundi.|C'est vrai ?|Mme Roy prend de la vitamine D.|Voir p. 4.
Park in bay C.|He needs vitamin K.|Invoices go to Brill Ltd.|Payment takes a month.
The rope is 5 m.|It is blue.
"""


@pytest.mark.parametrize("paragraph", PARAGRAPHS.splitlines())
def test_where_sentences_end(paragraph):
    assert sentences(paragraph.replace("|", " ")) == paragraph.split("|")


@pytest.mark.parametrize(
    "parts",
    [
        ["The boiler is serviced by\nHarris and Sons.", "They come each\r\nspring."],
        ["The gutter over the porch\nleaks when it rains"],
        ["The contract for the new warehouse roof was signed last\nTuesday.", "Ask Dr.\nRao."],
        ["- The spare key is kept\n  under the pot."],
    ],
)
def test_a_wrapped_line_is_no_sentence(parts):
    assert sentences(" ".join(parts)) == [part.removeprefix("- ") for part in parts]


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ("milk\neggs\nbrown bread", ["milk", "eggs", "brown bread"]),
        ("Ring the vet\nPay the rent\nOil it.", ["Ring the vet", "Pay the rent", "Oil it."]),
        (
            "Jobs:\n- oil the gate\n2. mow it\n\nthen rest",
            ["Jobs:", "oil the gate", "mow it", "then rest"],
        ),
        ("今日は雨です。明日は晴れです。", ["今日は雨です。", "明日は晴れです。"]),
        (" \n...", []),
    ],
)
def test_lists_and_other_scripts(text, parts):
    assert sentences(text) == parts
