from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sayso.language.editing import Ambiguous, Applied, Impossible, Proposed, apply_edit
from sayso.language.editing.value_edits import MAX_OPTIONS
from sayso.schemas.intents import Edit


def rows(table):
    return [[cell.strip() for cell in line.split("|")] for line in table.strip().splitlines()]


@pytest.mark.parametrize(
    ("note", "new", "result"),
    rows("""
    Boiler serviced March 12      | March 14           | Boiler serviced March 14
    Boiler serviced March 12.     | 2 April.           | Boiler serviced 2 April.
    Boiler serviced March 12      | the 14th           | Boiler serviced March 14
    Boiler serviced March 12      | the twenty-first   | Boiler serviced March 21
    Boiler serviced March 12      | April              | Boiler serviced April 12
    Boiler serviced on March 12   | yesterday          | Boiler serviced yesterday
    Boiler serviced March 12      | march twenty two   | Boiler serviced march twenty two
    Meet in room 4 today          | room 9             | Meet in room 9 today
    On call the week of 2 May     | the week of 9 May  | On call the week of 9 May
    Order 6 crates of figs        | 8 crates           | Order 8 crates of figs
    Order 6 big wine crates       | 8 crates           | Order 8 big wine crates
    Booking ref is KX392          | KX329              | Booking ref is KX329
    Vet at 9am.                   | 2 p.m.             | Vet at 2 p.m.
    Bake for 40 minutes           | half an hour       | Bake for half an hour
    Due the 12th of March         | the 3rd            | Due the 3rd of March
    Due 2027-03-12                | the 3rd            | Due 2027-03-03
    Due 25/03/2027                | the 26th           | Due 26/03/2027
    Due 2027-03-12 sharp          | 2027-04-01         | Due 2027-04-01 sharp
    Visa ends March 12, 2029      | April 2            | Visa ends April 2, 2029
    Visa ends March 12, 2029      | April 2, 2030      | Visa ends April 2, 2030
    Rent of $900 due on the 1st   | the 5th            | Rent of $900 due on the 5th
    Rent of $900 due on the 1st   | $950               | Rent of $950 due on the 1st
    Office on the 3rd floor       | 4th                | Office on the 4th floor
    Vet on Tuesday at 9am         | Thursday           | Vet on Thursday at 9am
    Vet on Tuesday at 9am         | on Thursday        | Vet on Thursday at 9am
    Vet on Tuesday at 9am         | noon               | Vet on Tuesday at noon
    Vet on Tuesday at 9am         | half past ten      | Vet on Tuesday at half past ten
    Vet on Tuesday at 9am         | Thursday at 16:30  | Vet on Thursday at 16:30
    Vet on Tuesday at 9am         | 2 pm on Thursday   | Vet on Thursday at 2 pm
    Vet at 9 on Tuesday           | 10:30              | Vet at 10:30 on Tuesday
    Vet next Tuesday              | Thursday           | Vet next Thursday
    Vet Tue, March 12 at 9am      | Friday March 15    | Vet Friday, March 15 at 9am
    Vet March 12 at 9am           | the 14th at 2pm    | Vet March 14 at 2pm
    Parking is £4 for 2 hours     | 3 hours            | Parking is £4 for 3 hours
    Parking is £4 for 2 hours     | five pounds        | Parking is five pounds for 2 hours
    Room 12 on March 3            | 14                 | Room 14 on March 3
    Bake for 40 minutes           | 45                 | Bake for 45 minutes
    Order three chairs            | four               | Order four chairs
    Plumber is on 555-0142        | 555-0199           | Plumber is on 555-0199
    Vet on Tuesday                | Groomer on Monday  | Groomer on Monday
    Vet on Tuesday at 9am         | ring them to rebook | ring them to rebook
    Buy 12 eggs and some bread    | buy 6 eggs         | buy 6 eggs
    Bus at 6:10pm                 | 6:25               | Bus at 6:25pm
    Bus at 6:10pm                 | 07:25              | Bus at 07:25
    Bus at 7 in the evening       | 7:30               | Bus at 7:30 in the evening
    Call at 9am PST on Monday     | 10:30              | Call at 10:30am PST on Monday
    Call at 9am PST on Monday     | 2pm                | Call at 2pm PST on Monday
    Call at 9am PST on Monday     | 5:15 UTC+1         | Call at 5:15am UTC+1 on Monday
    Call at 14:00 CET             | noon               | Call at noon CET
    Iron 65mg every 12 hours      | 130mg              | Iron 130mg every 12 hours
    Iron 65mg every 12 hours      | every 24 hours     | Iron 65mg every 24 hours
    Iron 65mg every 12 hours      | 8 hours            | Iron 65mg every 8 hours
    Drops twice a day for 5 days  | three times a day  | Drops three times a day for 5 days
    BP 135/88 after 2 coffees     | 128/82             | BP 128/82 after 2 coffees
    Mix it 3:1 in 2 buckets       | 4:1                | Mix it 4:1 in 2 buckets
    Flat 4, ring 020 7946 0018    | 07700 900123       | Flat 4, ring 07700 900123
    Flat 4, ring 020 7946 0018    | 6                  | Flat 6, ring 020 7946 0018
    Serve on 8080 at 10.0.0.2     | 9090               | Serve on 9090 at 10.0.0.2
    Pin 2 libs to 1.4.2           | 1.5.0              | Pin 2 libs to 1.5.0
    Card from April Okoro in July | August             | Card from April Okoro in August
    She sat 3 exams on Monday     | Friday             | She sat 3 exams on Friday
    """),
)
def test_applied(note, new, result):
    assert apply_edit(note, Edit(new=new)) == Applied(result)


@pytest.mark.parametrize(
    ("note", "new", "result"),
    rows("""
    Ladder is in the shed.        | garage             | Ladder is in the garage.
    Ladder is in the shed         | the garage         | Ladder is in the garage
    Ladder is in the shed         | spare room         | Ladder is in the spare room
    Pryia owns the ladder         | Priya              | Priya owns the ladder
    The green door sticks         | red door           | The red door sticks
    Vet on Tuesday at 9am         | tomorrow           | Vet tomorrow at 9am
    Vet on Tuesday at 9am         | March 14           | Vet on March 14 at 9am
    Vet on Tuesday at 9am         | 10                 | Vet on Tuesday at 10am
    Vet on Tuesday                | 4pm                | Vet on Tuesday at 4pm
    Vet on Tuesday                | Friday at 4pm      | Vet on Friday at 4pm
    Vet March 12                  | Friday             | Vet Friday
    Vet March 12                  | 14                 | Vet March 14
    Vet March 12                  | February 30        | Vet February 30
    Vet April 12                  | the 31st           | Vet April 31
    Rent is $900                  | 950                | Rent is $950
    Rent is 900                   | $950               | Rent is $950
    Call the vet.                 | tomorrow           | Call the vet tomorrow.
    Away May 3 to May 9           | May 4 to May 11    | Away May 4 to May 11
    Iron 65mg with food           | 2 x 65mg           | Iron 2 x 65mg with food
    Iron 65mg daily with food     | now 30mg twice daily | Iron 30mg twice daily with food
    Iron with food                | twice a day        | Iron with food twice a day
    Choir is on Monday            | every other Friday | Choir is every other Friday
    Run 2 workers with --port 80  | use port 8080      | Run 2 workers with --port 8080
    Cap is 50 calls per minute    | 80 calls/min       | Cap is 80 calls per minute
    Keys are in the red tin       | under the back step | Keys are under the back step
    Lunch at Bruno's on Friday    | at the canteen     | Lunch at the canteen on Friday
    Paint the shed on Friday      | with Omar          | Paint the shed on Friday with Omar
    The blue tin has the keys     | green              | The green tin has the keys
    Fern on the balcony likes rain | porch             | Fern on the porch likes rain
    Lunch with Omar on Friday     | Priya              | Lunch with Priya on Friday
    Mail jo@example.com the form  | a.b@example.org    | Mail a.b@example.org the form
    Hire 20 chairs.               | 4 long benches     | Hire 4 long benches.
    Vet on Friday at 3pm          | Monday at the farm | Vet on Monday at the farm at 3pm
    Seminar is in room B12        | room C4            | Seminar is in room C4
    Gate B7 closes early          | C12                | Gate C12 closes early
    Spare key is in the shed      | the top drawer     | Spare key is in the top drawer
    Ring 555-0142 after lunch     | 5550199            | Ring 5550199 after lunch
    """),
)
def test_proposed(note, new, result):
    assert apply_edit(note, Edit(new=new)) == Proposed(result)


@pytest.mark.parametrize(
    ("note", "old", "new", "result"),
    rows("""
    Ladder is in the Shed         | shed      | loft      | Ladder is in the loft
    Cat scattered the cats' food  | cat       | Dog       | Dog scattered the cats' food
    Priya’s  ladder is long       | priya's ladder | Mine | Mine is long
    Priya's ladder                | Priya     | Omar      | Omar's ladder
    Ladder lent to Omar           | the ladder | the saw  | saw lent to Omar
    3 seats at 3:30               | 3         | 4         | 4 seats at 3:30
    Vet at 9am                    | 9 a.m.    | 10am      | Vet at 10am
    Vet at 9am                    | 9         | 10        | Vet at 10am
    Vet March 12                  | the 12th  | the 14th  | Vet March 14
    Vet March 12                  | 12 Mar    | 2 April   | Vet 2 April
    Vet March 12 at 9am           | the time  | 2pm       | Vet March 12 at 2pm
    Costs $4 (a.*b)               | (a.*b)    | \\1       | Costs $4 \\1
    钥匙在抽屉里                  | 抽屉      | 书包      | 钥匙在书包里
    กุญแจอยู่ในลิ้นชัก            | ลิ้นชัก   | รถ        | กุญแจอยู่ในรถ
    Ключ в Ящике                  | ящике     | сумке     | Ключ в сумке
    A very long ladder            | very      |           | A long ladder
    Fair runs 10am to 4pm         | the start time | 11am | Fair runs 11am to 4pm
    Fair runs 10am to 4pm         | the end time | 5:30   | Fair runs 10am to 5:30pm
    Away May 3 to May 9           | the return date | May 11 | Away May 3 to May 11
    Run 2 workers on port 80      | the port  | 8080      | Run 2 workers on port 8080
    Iron 65mg for 10 days         | the dose  | 130       | Iron 130mg for 10 days
    3 chairs for £90              | the price | 75        | 3 chairs for £75
    Flat 4, ring 555-0142         | her phone number | 555-0199 | Flat 4, ring 555-0199
    Iron 65mg daily               | the frequency | weekly | Iron 65mg weekly
    Meet at lunchtime             | lunchtime | 1pm       | Meet at 1pm
    Away for 3 nights in May      | 3         | 4 nights  | Away for 4 nights in May
    Meet at gate 3                | 3         | gate 4    | Meet at gate 4
    Book a room for Omar          | room      | table     | Book a table for Omar
    Parking is £14 a day          | 14        | £16       | Parking is £16 a day
    Parking is £14 a day          | 14        | €16       | Parking is €16 a day
    Parking is £14 a day          | £14       | 16        | Parking is £16 a day
    Iron 65 mg daily              | 65        | 130mg     | Iron 130mg daily
    Iron 65 mg daily              | 65 mg     | 130       | Iron 130 mg daily
    Pack 2 long tent pegs         | 2         | 6 tent pegs | Pack 6 long tent pegs
    Pack 2 long tent pegs.        | 2         | 6 long tent pegs | Pack 6 long tent pegs.
    Meet at the north gate        | gate      | the north door | Meet at the north door
    """),
)
def test_old_words(note, old, new, result):
    assert apply_edit(note, Edit(old=old, new=new)) == Applied(result)


def test_a_count_does_not_go_to_another_thing():
    assert not isinstance(apply_edit("Get 2 pies and salads", Edit(new="3 salads")), Applied)


def test_new_words_that_would_say_a_thing_twice_are_asked_about():
    assert isinstance(apply_edit("Pack 2 long pegs", Edit(old="2", new="6 steel pegs")), Proposed)


@pytest.mark.parametrize(
    ("note", "old"),
    [("Scatter the seed", "cat"), ("Costs 1,300", "300"), ("Ключи", "ключ"), ("I can't", "can")],
)
def test_old_words_inside_a_word_are_absent(note, old):
    assert apply_edit(note, Edit(old=old, new="x")) == Impossible("old_words_absent")


@pytest.mark.parametrize(
    ("note", "old", "about", "new", "result"),
    rows("""
    Wifi password is otter, ask Jo | the password |  | heron  | Wifi password is heron, ask Jo
    Mileage 410, 2 stops           | mileage |       | 450    | Mileage 450, 2 stops
    Run 2 workers on port 80       | | worker port   | 8080   | Run 2 workers on port 8080
    Our roofer is Bell and Sons    | | roofer        | Okafor | Our roofer is Okafor
    """),
)
def test_a_part_that_is_only_hinted_at_is_proposed(note, old, about, new, result):
    assert apply_edit(note, Edit(old=old, new=new), about) == Proposed(result)


@pytest.mark.parametrize(
    ("note", "old", "new", "how", "result"),
    rows("""
    Licence ends 14/09/2033        | | October 2  | Applied  | Licence ends October 2, 2033
    Licence ends 2033-09-14        | | 2 October  | Applied  | Licence ends 2 October 2033
    Licence ends 14/09/33          | | 2 October  | Applied  | Licence ends 2 October 2033
    Licence ends 14 Sept 2033      | | 22/10      | Applied  | Licence ends 22/10/2033
    Licence ends 14/09/2033        | | October    | Applied  | Licence ends 14/10/2033
    Licence ends May 2033          | | 2 October  | Applied  | Licence ends 2 October 2033
    Licence ends 3 May 2033 | 3 May 2033 | 9 May  | Applied  | Licence ends 9 May 2033
    Licence ends 3 May 2033 | 3 May 2033 | 3 May  | Applied  | Licence ends 3 May
    Licence ends 3 May 2033        | | 29 February | Proposed | Licence ends 29 February 2033
    Gala Saturday, 6 March 2027    | | 9 April    | Applied  | Gala Friday, 9 April 2027
    Gala Sat 6 March at 7pm        | | the 8th    | Applied  | Gala Mon 8 March at 7pm
    Gala 6 March (Saturday)        | | 4 January  | Applied  | Gala 4 January (Tuesday)
    Gala Saturday 6 March        | 6 | 7          | Applied  | Gala Sunday 7 March
    Gala on Saturday the 6th       | | the 9th    | Applied  | Gala on Tuesday the 9th
    Gala Monday 6 March            | | 9 March    | Proposed | Gala Tuesday 9 March
    Gala Monday 6 March            | | Saturday   | Applied  | Gala Saturday 6 March
    Gala Saturday 6th March        | | Wednesday  | Proposed | Gala Wednesday 3rd March
    Gala on Saturday 6 March       | | tomorrow   | Proposed | Gala tomorrow
    Gala Saturday 6 March at 7pm   | | 8pm        | Applied  | Gala Saturday 6 March at 8pm
    Gala Saturday at 7pm, 6 March  | | 9 March    | Applied  | Gala Tuesday at 7pm, 9 March
    Gala at Jo's!            | Jo's | Bo's!       | Applied  | Gala at Bo's!
    Cita a las 4 de la tarde       | | las 5      | Applied  | Cita a las 5 de la tarde
    TÜV am 03.04.2033              | | 9.5.       | Applied  | TÜV am 9.5.2033
    Gala on Friday 🎉              | | 8pm        | Proposed | Gala on Friday at 8pm 🎉
    Gala on Friday.                | | Sunday! 🎉 | Applied  | Gala on Sunday! 🎉
    Gala on Friday!                | | Sunday!    | Applied  | Gala on Sunday!
    Gala is in the barn 🎉         | | marquee    | Proposed | Gala is in the marquee 🎉
    Gala on Friday        | | The gala is off 😢  | Applied  | The gala is off 😢
    The cat's name is Mog     | the cat | Tom     | Proposed | The cat's name is Tom
    Our GP is Dr. Osei, ext 4 | the GP | Dr. Wu   | Proposed | Our GP is Dr. Wu, ext 4
    See Dr. Ann Osei on Monday     | | Prof. Li Wu | Proposed | See Prof. Li Wu on Monday
    See Dr. Osei on Monday    | Osei | Mrs Wu     | Applied  | See Mrs Wu on Monday
    See Dr. Osei on Monday    | Osei | Wu         | Applied  | See Dr. Wu on Monday
    Dentista el martes a las 4     | | las 5      | Applied  | Dentista el martes a las 5
    Dentista el martes a las 4     | | el jueves  | Applied  | Dentista el jueves a las 4
    Vence el 3 de mayo de 2033     | | 12 de marzo | Applied | Vence el 12 de marzo de 2033
    Cena el sábado 6 de marzo      | | 9 de marzo | Applied  | Cena el martes 9 de marzo
    La cuota es de 30 euros        | | 40 euros   | Applied  | La cuota es de 40 euros
    Zahnarzt am Dienstag um 9 Uhr  | | 17 Uhr     | Applied  | Zahnarzt am Dienstag um 17 Uhr
    Zahnarzt um 9:30 Uhr           | | 17 Uhr     | Applied  | Zahnarzt um 17 Uhr
    Fest am Samstag, den 6. März   | | 9. April   | Applied  | Fest am Freitag, den 9. April
    Dentiste mardi à 9h            | | 18h30      | Applied  | Dentiste mardi à 18h30
    Dentiste mardi à 9h30          | | 18h        | Applied  | Dentiste mardi à 18h
    Dentiste mardi à 9h            | | jeudi      | Applied  | Dentiste jeudi à 9h
    Loyer le 1er mars              | | 5 avril    | Applied  | Loyer le 5 avril
    Lunch with Domingo on Monday   | | Friday     | Applied  | Lunch with Domingo on Friday
    """),
)
def test_what_belongs_to_a_value_stays_right(note, old, new, how, result):
    edited = apply_edit(note, Edit(old=old, new=new), today=date(2027, 3, 1))
    assert (type(edited).__name__, edited.text) == (how, result)


def test_quoted_words_replace_the_note_unless_old_words_are_given():
    assert apply_edit("Vet at 9am", Edit(new="2pm", quoted=True)) == Applied("2pm")
    assert apply_edit("Vet at 9am", Edit(old="9am", new="2pm", quoted=True)) == Applied(
        "Vet at 2pm"
    )


@pytest.mark.parametrize(
    ("note", "edit", "options"),
    [
        (
            "Away May 3 to May 9",
            Edit(new="the 5th"),
            {"May 3": "Away May 5 to May 9", "May 9": "Away May 3 to May 5"},
        ),
        (
            "Monday 9-11am",
            Edit(new="Friday at 10am"),
            {"9": "Friday 10am-11am", "11am": "Friday 9-10am"},
        ),
        (
            "Due 03/04/2027",
            Edit(new="the 9th"),
            {"03 in 03/04/2027": "Due 09/04/2027", "04 in 03/04/2027": "Due 03/09/2027"},
        ),
        (
            "Due 03/04/2027",
            Edit(new="May"),
            {"03 in 03/04/2027": "Due 05/04/2027", "04 in 03/04/2027": "Due 03/05/2027"},
        ),
        (
            "Red hat, red coat",
            Edit(old="red", new="blue"),
            {"first Red": "blue hat, red coat", "second red": "Red hat, blue coat"},
        ),
    ],
)
def test_several_places_are_offered(note, edit, options):
    assert apply_edit(note, edit) == Ambiguous(tuple(options.items()))


def test_a_long_pasted_passage_is_replaced():
    passage = "and so on " * 50
    assert apply_edit(f"Start {passage}end", Edit(old=passage, new="to")) == Applied("Start to end")


def test_the_options_are_bounded():
    assert len(apply_edit("7 x " * 500, Edit(new="8")).options) == MAX_OPTIONS


PIECES = "May 3|the 9th|Friday|next Monday|4pm|at 7|$5|2 kg|12|3/4|tomorrow|on|to|shed|morning"
pieces = st.sampled_from(PIECES.split("|"))
texts = st.lists(pieces | st.text(max_size=4), min_size=1, max_size=6).map(" ".join)
notes = texts.filter(str.strip)
plain = st.lists(st.sampled_from(["ladder", "vet", "with", "Omar", "鍵"]), min_size=1).map(" ".join)


@given(notes, texts, st.none() | texts, st.booleans())
def test_no_edit_empties_a_note_or_offers_one_label_twice(note, new, old, quoted):
    result = apply_edit(note, Edit(new=new, old=old, quoted=quoted), today=date(2027, 3, 1))
    if isinstance(result, Ambiguous):
        assert len({label.casefold() for label, _ in result.options}) == len(result.options) > 1
        assert all(text.strip() for _, text in result.options)
    elif isinstance(result, Impossible):
        assert old
    else:
        assert result.text.strip()


@given(plain, plain, st.dates(), st.dates())
def test_a_date_replaces_the_date_and_nothing_else(before, after, old, new):
    note = f"{before} {old:%B} {old.day} {after}"
    result = apply_edit(note, Edit(new=f"{new.day} {new:%b}"))
    assert result == Applied(f"{before} {new.day} {new:%b} {after}")


@given(plain, plain, st.times(), st.times())
def test_a_time_replaces_the_time_and_nothing_else(before, after, old, new):
    result = apply_edit(f"{before} {old:%H:%M} {after}", Edit(new=f"{new:%I:%M%p}"))
    assert result == Applied(f"{before} {new:%I:%M%p} {after}")


@given(notes, st.sampled_from(["garage", "spare room", "鍵"]))
def test_a_fragment_is_never_applied_unasked(note, fragment):
    assert note == fragment or isinstance(apply_edit(note, Edit(new=fragment)), Proposed)


def test_a_word_said_again_keeps_the_notes_own_capital():
    assert apply_edit("Size 11 boots", Edit(new="size 12", old="11")) == Applied("Size 12 boots")
