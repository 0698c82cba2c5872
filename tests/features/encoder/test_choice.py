import pytest

from newsdesk.errors import NewsdeskError
from newsdesk.features.encoder.choice import ENGLISH, MULTILINGUAL, choose_offer, named_encoder

GERMAN = [f"Meine Karte wurde gestern {times} Mal abgelehnt" for times in range(100)]


def test_the_language_of_the_texts_chooses_the_model(headlines):
    english = headlines[0][:300]
    assert choose_offer([*english, *GERMAN[:5], "", "\ud800"]) == ENGLISH
    assert choose_offer([*english, *GERMAN]) == MULTILINGUAL
    assert choose_offer(["我的卡丢了", "怎么申请退款"]) == MULTILINGUAL


def test_a_name_is_a_folder_or_else_must_look_like_a_hub_name(tiny):
    assert named_encoder(tiny, []).folder == str(tiny)
    with pytest.raises(NewsdeskError, match="not a folder"):
        named_encoder(str(tiny / "missing"), [])
