"""Names, and what stands beside them in a byline."""

import pytest

NAMES = ["Dana Reyes", "Sam Poe", "Kim Lens"]


@pytest.mark.parametrize(
    ("top", "count"),
    [
        ("<p>By Dana Reyes, Education Reporter</p>", 1),
        ("<p>By Dana Reyes, City Hall Bureau Chief</p>", 1),
        ("<p>By Dana Reyes, Vice President</p>", 1),
        ("<p>By Dana Reyes, Superintendent of Schools</p>", 1),
        ("<p>By Dana Reyes, Community Engagement Manager</p>", 1),
        ("<p>By Dana Reyes | Data Visualization Specialist</p>", 1),
        ("<p>By Dana Reyes, Extension Agent</p>", 1),
        ("<p>By Dana Reyes, Report for America corps member</p>", 1),
        ("<p>By Dana Reyes, Criminal Justice Reporter, and Sam Poe, Courts Reporter</p>", 2),
        ("<p>By Dana Reyes, Crime and Public Safety Reporter</p>", 1),
        ("<p>By Staff Writer Dana Reyes</p>", 1),
        ("<p>By Dana Reyes Staff Writer and Sam Poe Managing Editor</p>", 2),
        ("<p>By Dana Reyes Education Reporter</p>", 1),
        ("<p>By Dana Reyes, The Hill Country News</p>", 1),
        ("<p>By Dana Reyes, Mountain Valley Voice</p>", 1),
        ("<p>By Dana Reyes / Carolina Coast Clarion</p>", 1),
        ("<p>By Dana Reyes | Mississippi Spin</p>", 1),
        ("<p>By Dana Reyes, Ph.D., and Sam Poe, MD</p>", 2),
        ("<p>Por Dana Reyes, Corresponsal Especial</p>", 1),
        ("<p>Por Dana Reyes, Jefa de Redacción</p>", 1),
        ("<p>Por Dana Reyes, Reportera Comunitaria</p>", 1),
        ("<p>Por Dana Reyes y Sam Poe | Redactores</p>", 2),
        ("<p>Por Dana Reyes Editora General</p>", 1),
        ("<p>Por Dana Reyes, Especial para El Faro</p>", 1),
        ("<p>Escrito por Dana Reyes</p>", 1),
        ("<p>By Dana Reyes <a href='mailto:d@bugle.test'>Email Dana</a></p>", 1),
        ("<p>By Dana Reyes | <a href='mailto:d@bugle.test'>Send Message</a></p>", 1),
        ("<p>By <a href='/staff/d'>Dana Reyes</a> <a href='/contact'>Contact Reporter</a></p>", 1),
        ("<p>By Dana Reyes, <a href='/contact'>Get In Touch</a></p>", 1),
        ("<p>By Dana Reyes <a href='https://x.com/d'>Twitter</a> <a href='tel:4065550100'>Call Me</a></p>", 1),
        ("<p>Por Dana Reyes <a href='mailto:d@bugle.test'>Enviar Correo</a></p>", 1),
        ("<div class=author><b>Dana Reyes</b> <a href='mailto:d@bugle.test'>Email the author</a></div>", 1),
        ("<p>By <a href='mailto:d@bugle.test'>Dana Reyes</a> and <a href='mailto:s@bugle.test'>Sam Poe</a></p>", 2),
        ("<p>By Dana Reyes (dreyes@bugle.test) &amp; Sam Poe (spoe@bugle.test)</p>", 2),
        ("<p>By Dana Reyes, The Bugle and Sam Poe, Associated Press</p>", 2),
        ("<p>By Dana Reyes and By Sam Poe</p>", 2),
        ("<p>By Dana Reyes</p><p>By Sam Poe</p>", 2),
        ("<div class=byline><div>By</div><div>Dana Reyes</div><div>and</div><div>Sam Poe</div></div>", 2),
        ("<ul class=authors><li>Dana Reyes</li><li>Sam Poe</li></ul>", 2),
        ("<p>Story by Dana Reyes, photos by Kim Lens</p>", 1),
        ("<p>By Dana Reyes | Local News | 5 Min Read</p>", 1),
        ("<p>By Dana Reyes • Port Town</p>", 1),
        ("<p>By Dana Reyes, Los Angeles</p>", 1),
        ("<p>By Dana Reyes, Georgia Recorder</p>", 1),
        ("<p>By Dana Reyes BBC News, Washington</p>", 1),
        ("<p>By Dana Reyes Sioux Falls Argus Leader</p>", 1),
        ("<p>By Dana Reyes and Sam Poe Tribune News Service</p>", 2),
        ("<p>By Dana Reyes and Agence France-Presse</p>", 1),
        ("<p>By Dana Reyes in Washington and Sam Poe in London</p>", 2),
        ("<p>By Dana Reyes + Sam Poe</p>", 2),
        ("<p>By Dana Reyes MD</p>", 1),
        ("<p>By Dana Reyes 5 min read</p>", 1),
        ("<p>By Dana Reyes | Edited by Sam Poe</p>", 1),
        ("<p>Written by Dana Reyes. Medically reviewed by Sam Poe</p>", 1),
        ("<p>Commentary by Dana Reyes</p>", 1),
        ("<p>Posted By: Dana Reyes on: March 3, 2026</p>", 1),
    ],
)
def test_only_the_writers_are_authors(story, top, count):
    assert story.read(top=top).authors == NAMES[:count]


@pytest.mark.parametrize(
    ("author", "top", "count"),
    [
        ("Dana Reyes, Sam Poe, Kim Lens", "", 3),
        ("Dana Reyes", "<p>By Dana Reyes, Sam Poe and Kim Lens</p>", 3),
        (["Dana Reyes", "Sam Poe"], "<p>By Dana Reyes, Sam Poe and Kim Lens</p>", 3),
        ("Dana Reyes", "<p><a rel=author href=/d>Dana Reyes</a>, <a rel=author href=/s>Sam Poe</a></p>", 2),
        ("Dana Reyes", "<p><a href=/author/d>Dana Reyes</a> and <a href=/author/s>Sam Poe</a></p>", 2),
        ([{"name": "Dana Reyes"}, {"@type": "Organization", "name": "Blue Heron"}], "", 1),
        ({"@type": "Organization", "name": "Blue Heron"}, "<p>By Dana Reyes</p>", 1),
        ({"@type": "Person", "name": "Dana Reyes"}, "<p>By Dana Reyes, Blue Heron</p>", 1),
        ("dreyes", "<p>By Dana Reyes</p>", 1),
        ("Kim Lens", "<p>By Dana Reyes, Associated Press</p>", 1),
        ("Hearst Connecticut", "<p>By Dana Reyes</p>", 1),
        ("Dana Reyes", "<div class=author>Dana Reyes</div><p>Reviewed by <a rel=author href=/k>Kim Lens</a></p>", 1),
        ("Dana Reyes", "<p>DANA REYES and SAM POE</p>", 2),
        ("Dana K. Reyes", "<p>By Dana Reyes and Sam Poe</p>", 2),
        (
            "Dana Reyes",
            "<div><a rel=author href=/d>Dana Reyes</a></div><div><a rel=author href=/s>Sam Poe</a></div>",
            2,
        ),
        ("Harbor News Service", "<div>By Harbor News Service</div><p>By Dana Reyes, HNS</p>", 1),
    ],
)
def test_declared_and_shown_authors_complete_each_other(story, author, top, count):
    assert story.read(ld={"author": author}, top=top).authors == NAMES[:count]


@pytest.mark.parametrize(
    ("top", "count"),
    [
        ("<div>Dana Reyes</div>", 1),
        ("<div>Dana Reyes, @dreyes</div>", 1),
        ("<div>Dana Reyes and Sam Poe, The Bugle</div>", 2),
        ("<div>Dana Reyes / Getty Images</div>", 0),
        ("<div class=credit>Dana Reyes</div>", 0),
        ("<div><a href='/topics/dana-reyes'>Dana Reyes</a></div>", 0),
        ("<h2>Dana Reyes</h2>", 0),
        ("<div>Dana Reyes is opposed.</div>", 0),
    ],
)
def test_a_name_alone_under_the_headline_is_a_byline(story, top, count):
    assert story.read(top=top).authors == NAMES[:count]


def test_the_organisation_that_is_shown_goes_before_the_desk_that_is_declared(story):
    article = story.read(ld={"author": "Bugle staff"}, top="<p>By State Health Department</p>")
    assert article.authors == ["State Health Department"]


@pytest.mark.parametrize("name", ["University of Washington", "The Press of Atlantic City", "Los Angeles Daily News"])
def test_an_organisations_name_stays_whole(story, name):
    assert story.read(top=f"<p>By {name}</p>").authors == [name]


def test_a_byline_after_the_text_does_not_overrule_the_metadata(story):
    assert story.read(story.p() + "<div>By Sam Poe</div>", ld={"author": "Dana Reyes"}).authors == ["Dana Reyes"]


@pytest.mark.parametrize("name", ["Dana Post", "Ana María de la Cruz", "Kim Page", "April May"])
def test_a_name_may_hold_a_common_word(story, name):
    assert story.read(top=f"<p>By {name} and Sam Poe</p>").authors == [name, "Sam Poe"]


@pytest.mark.parametrize(
    ("outlet", "syndicated"),
    [
        ("The Hill Country News", False),
        ("The Conversation Project", False),
        ("Stateline Weekly", False),
        ("Port Washington Post", False),
        ("Fox News 12", False),
        ("The Hill", True),
        ("The Washington Post", True),
        ("Associated Press Writer", True),
        ("AP National Political Writer", True),
        ("Bloomberg News", True),
        ("CNN Business", True),
    ],
)
def test_an_agencys_name_inside_another_is_no_agency(story, outlet, syndicated):
    assert story.read(top=f"<p>By Dana Reyes, {outlet}</p>").syndicated is syndicated


def test_a_writer_may_share_an_agencys_name(story):
    assert not story.read(top="<p>By Dana Bloomberg and Sam Stacker</p>").syndicated
