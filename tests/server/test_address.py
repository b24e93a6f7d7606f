import pytest

from seedtopics import SeedtopicsError
from seedtopics.server.address import doubt_about, raters_address


@pytest.mark.parametrize(
    "typed",
    [
        "0.0.0.0:8631",
        "[::]:8631",
        "my laptop",
        "8631",
        "192.0.2.300",
        "laptop:port",
        "ftp://laptop",
        "a@laptop",
        "[",
        "/",
    ],
)
def test_an_address_that_leads_nowhere_is_refused_with_what_to_enter(typed):
    with pytest.raises(SeedtopicsError, match=r"Enter this machine's name .*:8631"):
        raters_address(typed, 8631)


@pytest.mark.parametrize(
    ("typed", "address"),
    [
        ("my-laptop:8631", "http://my-laptop:8631"),
        ("192.0.2.7:8631/study?project=1", "http://192.0.2.7:8631"),
        ("[2001:db8::7]:8631", "http://[2001:db8::7]:8631"),
        ("HTTPS://bücher.example/", "https://bücher.example"),
    ],
)
def test_a_good_address_is_tidied_and_raises_no_doubt(typed, address):
    assert (raters_address(typed, 8631), doubt_about(address, "0.0.0.0", 8631)) == (address, "")


@pytest.mark.parametrize(
    ("address", "doubt"),
    [
        ("http://localhost:8631", "work on this machine only"),
        ("http://laptop:8631", "listens on this machine only"),
        ("http://laptop", "end the address with `:8631`"),
    ],
)
def test_an_address_that_others_cannot_reach_keeps_a_warning(address, doubt):
    assert doubt in doubt_about(address, "127.0.0.1", 8631)
