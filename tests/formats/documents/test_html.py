import pytest

from tests.formats.documents.document_editing import edited, read, replacing, texts

MARKED = replacing(ten="tên", Viêt="Việt")


@pytest.mark.parametrize(
    ("page", "expected"),
    [
        ("hoc <b>si</b>nh\r\n   gioi", ["hoc sinh gioi"]),
        ("<h1>mot</h1><p>hai<p>ba<td>bon", ["mot", "hai", "ba", "bon"]),
        ("<title>a <b></title><textarea>c</textarea>", ["a <b>", "c"]),
        ("a <script>if (a<b) ten</script>b<style>ten{}</style> <!-- ten -->c", ["a b c"]),
        ("go <code>ten <b title=x>a</b></code> di<pre>ten</pre>xong", ["go \ufffc di", "xong"]),
        ("<P>a <IMG ALT='mot' src=ten title=hai data-title=ten> b", ["mot", "hai", "a   b"]),
        ('<input value="title=ten" placeholder = "a > b"><link title=ten>', ["a > b"]),
        ("Vi&ecirc;t&nbsp;&#x4E;am &amp; R&D &ten;", ["Viêt\xa0Nam & R&D &ten;"]),
        ("<a>Trang chu</a> <a>Lien he</a>", ["Trang chu", "Lien he"]),
        ("<span>Trang chu</span><span>Lien he</span>", ["Trang chu", "Lien he"]),
        ("hoc<br>sinh<sup>1</sup><br>Cam on", ["hoc sinh 1", "Cam on"]),
        ("a <?php if ($a->ten > 1) { ten } ?>b<?= $a->ten ?> <?php c> d", ["a b  d"]),
        ("mo <i class='big material-icons'>chat</i>ra <mat-icon>map</mat-icon>", ["mo  ra"]),
        ("<noscript><p class=ten>bat len</p></noscript>", ["bat len"]),
        ("<svg><title/></svg><p class=ten>a<iframe title=b>ten</iframe>", ["b", "a"]),
        ('a < b</>c</i><![foo]><a title="ten', ["a < bc"]),
    ],
)
def test_what_is_prose(page, expected):
    assert texts(page, "html") == expected


def test_places_are_lines():
    assert read("<p>\n\na\nb</p>\r\n<img alt=c>", "html") == [("line 3", "a b"), ("line 5", "c")]


def test_only_a_changed_reference_is_rewritten():
    page = "\ufeff<p id=ten>Vi&ecirc;t ch&agrave;o t<i>e</i>n > t&#101;n"
    assert edited(page, "html", MARKED) == "\ufeff<p id=ten>Việt ch&agrave;o t<i>ê</i>n > t&#101;n"


def test_a_bare_ampersand_is_text():
    assert edited("GD&DT &DT;", "html", lambda text: text.replace("DT", "ĐT")) == "GD&ĐT &DT;"


def test_new_text_never_becomes_markup():
    result = edited('<p title="x" alt=x>x > y', "html", replacing(x='<b> "'))
    assert result == '<p title="&lt;b&gt; &quot;" alt=&lt;b&gt;&#32;&quot;>&lt;b&gt; &quot; > y'


def test_a_page_stays_true_to_its_declared_encoding():
    head = '<meta http-equiv=Content-Type content="text/html; charset={}">'
    old = head.format("windows-1252")
    assert edited(old + "ten", "html", MARKED) == old + "t&#234;n"
    result = edited((old + "à ten").encode("cp1252"), "html", MARKED, encoding="cp1252")
    assert result.decode() == head.format("utf-8") + "à tên"
    assert edited("ten".encode("utf-16"), "html", MARKED, encoding="utf-16").decode() == "\ufefftên"
