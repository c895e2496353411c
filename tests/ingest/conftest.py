import pytest

import metrics_core as mc


@pytest.fixture
def read(tmp_path):
    """Load text or bytes as a file."""

    def run(content, name="file.csv", **options):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return mc.load(path, **options)

    return run


@pytest.fixture
def asked(read):
    """The question that loading raises."""

    def run(content, **options):
        with pytest.raises(mc.Question) as caught:
            read(content, **options)
        return caught.value

    return run
