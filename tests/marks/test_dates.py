from datetime import UTC, datetime

import pytest

from sayso.language.dates import MOST_DATES, mentioned, read_day, until

THURSDAY = datetime(2027, 3, 4, 22, tzinfo=UTC)


@pytest.mark.parametrize(
    ("text", "words", "day"),
    [
        ("The sweep comes Tomorrow at 9", "Tomorrow", "2027-03-05"),
        ("Bins go out the day after tomorrow", "day after tomorrow", "2027-03-06"),
        ("Vet on Monday", "Monday", "2027-03-08"),
        ("Bea rang on Monday", "Monday", "2027-03-01"),
        ("The vet was moved to Monday", "Monday", "2027-03-08"),
        ("Party next Friday", "next Friday", "2027-03-12"),
        ("Party on Friday next week", "Friday next week", "2027-03-12"),
        ("It began last Thursday", "last Thursday", "2027-02-25"),
        ("Results in two weeks", "in two weeks", "2027-03-18"),
        ("Sowed them 3 days ago", "3 days ago", "2027-03-01"),
        ("Audit next week", "next week", "2027-03-08"),
        ("Rent is due on the 2nd", "the 2nd", "2027-04-02"),
    ],
)
def test_relative_days(text, words, day):
    (found,) = mentioned(text, THURSDAY, "UTC")
    assert (found.words, str(found.date), found.relative) == (words, day, True)


@pytest.mark.parametrize(
    ("text", "day"),
    [
        ("Exam on Friday 12 March", "2027-03-12"),
        ("Exam on Jan 5th", "2028-01-05"),
        ("Passed it on the twenty-first of June", "2026-06-21"),
        ("Lease ends May 1, 2030.", "2030-05-01"),
        ("Visa ends Friday 14/09/2035", "2035-09-14"),
        ("Gala on 13 March (Saturday)", "2027-03-13"),
        ("Due 2027-09-30", "2027-09-30"),
        ("Due 30/9/2027", "2027-09-30"),
        ("Her birthday is 29 February", "2028-02-29"),
    ],
)
def test_calendar_days(text, day):
    (found,) = mentioned(text, THURSDAY, "UTC")
    assert (str(found.date), found.relative) == (day, False)


@pytest.mark.parametrize(
    "text",
    [
        "Judo on Mondays, and choir every Friday",
        "The club meets on the first Monday of the month",
        "May Chen sat in the sun",
        "Version 2 may break it",
        "Her office is on the 4th floor",
        "Due 5/3/2027",
        "31 February, 99 March, 0000-00-00, on the 45th",
        "See docs/today/index.md",
    ],
)
def test_words_that_name_no_one_day(text):
    assert mentioned(text, THURSDAY, "UTC") == ()


def test_the_day_is_the_speakers():
    assert str(mentioned("today", THURSDAY, "Asia/Tokyo")[0].date) == "2027-03-05"


def test_a_note_has_only_so_many_dates():
    text = ", ".join(f"in {n} days" for n in range(500))
    assert len(mentioned(text, THURSDAY, "UTC")) == MOST_DATES


def rows(table):
    cases = [[cell.strip() for cell in row.split("|")] for row in table.strip().splitlines()]
    return pytest.mark.parametrize(("text", "day"), cases)


@rows("""
    La cita es el 12 de marzo               | 2027-03-12
    El pasaporte caduca el 1 de junio de 2031 | 2031-06-01
    El fontanero viene mañana               | 2027-03-05
    Cena el viernes que viene               | 2027-03-12
    Dentista el lunes por la mañana         | 2027-03-08
    Marta llamó el lunes                    | 2027-03-01
    Lo planté hace tres días                | 2027-03-01
    La factura vence el 5/4/2027            | 2027-04-05
    Der Termin ist am 12. März              | 2027-03-12
    Abgabe am Freitag, den 2. April 2027    | 2027-04-02
    Morgen kommt der Maler                  | 2027-03-05
    Heute Morgen war es kalt                | 2027-03-04
    Am Montag zum Arzt                      | 2027-03-08
    Ich war am Montag beim Arzt             | 2027-03-01
    Ergebnis in zwei Wochen                 | 2027-03-18
    Die Miete ist am 1.4. fällig            | 2027-04-01
    Rendez-vous le 1er avril                | 2027-04-01
    Le plombier vient après-demain          | 2027-03-06
    Réunion lundi prochain                  | 2027-03-08
    J'ai vu Paul hier                       | 2027-03-03
    Résultats dans deux semaines            | 2027-03-18
    Yoga todos los martes                   |
    Jeden Morgen eine Tablette              |
    Der Schlüssel liegt hier                |
    Piscine le jeudi                        |
    Lunch with Domingo and Morgen           |
    Buy 5 Mars bars and 2 mayo              |
""")
def test_days_in_other_languages(text, day):
    assert [str(found.date) for found in mentioned(text, THURSDAY, "UTC")] == day.split()


@pytest.mark.parametrize("name", ["Jared", "Mohammed", "Winifred", "Will", "ahmed"])
@pytest.mark.parametrize(
    "note",
    [
        "Lunch with {} on 9 January",
        "{} visits on Monday",
        "{}'s party on 9 January",
        "On Monday {} flies home",
        "Met {} on Monday",
    ],
)
def test_a_name_does_not_change_the_day(note, name):
    assert mentioned(note.format(name), THURSDAY, "UTC") == mentioned(
        note.format("Ana"), THURSDAY, "UTC"
    )


@rows("""
    Hiring is frozen until 20 March                     | 2027-03-20
    The voucher is valid through Friday                 | 2027-03-05
    Shut until Friday 19/03/2027                        | 2027-03-19
    Road closed till the 12th                           | 2027-03-12
    No deploys until next week                          | 2027-03-14
    Don't water the cactus until Monday                 | 2027-03-08
    Do not merge until tomorrow. Ask Bo why.            | 2027-03-05
    Ana is away from 8 March until 12 March             | 2027-03-12
    Parking is free until 6pm tomorrow                  | 2027-03-05
    Use the side door until the end of the month        | 2027-03-31
    The discount runs until June                        | 2027-06-30
    Half dose for the next two weeks                    | 2027-03-18
    The lift is out until 2027-03-01                    | 2027-03-01
    Die Straße ist bis 3. April gesperrt                | 2027-04-03
    Gilt bis einschließlich Freitag                     | 2027-03-05
    Das Büro ist bis Ende des Monats zu                 | 2027-03-31
    La piscina está cerrada hasta el 15 de marzo        | 2027-03-15
    Estoy de baja hasta el lunes                        | 2027-03-08
    Le magasin est fermé jusqu'au 10 mars               | 2027-03-10
    Télétravail jusqu’à vendredi                        | 2027-03-05
    Not until Monday                                    |
    The course doesn't start until 9 April              |
    The shop is open until 5pm                          |
    The library is open until 9pm on Thursday           |
    The office is open Monday through Friday            |
    The hearing is postponed until 9 April              |
    We have until Friday to pay                         |
    She lived in Hull until May 2019                    |
    Go through Friday's minutes                         |
    Closed until further notice, as of Monday           |
    The warranty expires 20/06/2031                     |
    Bo runs the rota. The gym is shut until Friday.     |
    Bericht bis Freitag abgeben                         |
    Geöffnet Montag bis Freitag                         |
    El paquete no llega hasta el lunes                  |
""")
def test_how_long_a_note_holds(text, day):
    assert str(until(text, THURSDAY.date()) or "") == day


@rows("""
    on Friday               | 2027-03-05
    the 27th                | 2027-03-27
    in two weeks            | 2027-03-18
    2027-01-02              | 2027-01-02
    at the end of April     | 2027-04-30
    at the end of the year  | 2027-12-31
    next week               | 2027-03-14
    am 3. Mai               | 2027-05-03
    el lunes                | 2027-03-08
    demain                  | 2027-03-05
    on 31 February          |
    Monday or Tuesday       |
    soon                    |
""")
def test_the_day_on_which_something_expires(text, day):
    assert str(read_day(text, THURSDAY.date()) or "") == day
