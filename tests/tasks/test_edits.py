from hypothesis import given, strategies as st

from chuviet.tasks._edits import Edit, apply_edits, offsets_before

piece = st.text("abc", min_size=1, max_size=4)


@given(st.lists(st.tuples(piece, st.none() | piece)))
def test_every_boundary_maps_back(pieces):
    text, edited, edits, boundaries = "", "", [], [(0, 0)]
    for old, new in pieces:
        if new:
            edits.append(Edit(len(text), len(text) + len(old), new))
        text, edited = text + old, edited + (new or old)
        boundaries.append((len(edited), len(text)))
    assert apply_edits(text, edits) == edited
    assert [(after, offsets_before(edits)(after)) for after, _ in boundaries] == boundaries
