import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from afpdf.pipeline import tasks


@given(st.lists(st.tuples(st.none() | st.integers(0, 60), st.binary(max_size=40))))
def test_the_chunks_add_up_to_the_file_that_was_written(writes):
    expected, received = io.BytesIO(), io.BytesIO()

    def receive(chunk):
        assert 0 < len(chunk.data) <= 16
        received.seek(chunk.offset)
        received.write(chunk.data)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(tasks, "CHUNK_BYTES", 16)
        with tasks.ChunkStream(receive) as stream:
            for offset, data in writes:
                for file in (expected, stream):
                    if offset is not None:
                        file.seek(offset)
                    file.write(data)
                assert stream.tell() == expected.tell()
    assert received.getvalue() == expected.getvalue()
