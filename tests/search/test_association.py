import pytest

from brain.memory.model import Memory


@pytest.fixture
def notes(corpus):
    corpus.save("logo", "The logo is dark green")
    corpus.save("expiry", "The session cache expires after one hour")
    corpus.save("old", "Redis caches sessions", status="archived")
    corpus.save("pnpm", "Install packages with pnpm, never npm")
    corpus.save("staging", "The staging database listens on port 5433")
    return corpus.save("redis", "Redis caches sessions")


def test_neighbours_are_related_current_and_other(either_mode, notes, corpus, open_index):
    index = open_index()
    assert [hit.path for hit in index.neighbours(notes, 5)] == ["expiry"]
    assert index.neighbours(corpus.at("logo"), 5) == []


def test_neighbours_need_no_word_in_common(real_model, notes, corpus, open_index):
    corpus.save("physician", "Physician appointments at hospitals")
    doctor = corpus.save("doctor", "Doctor visits in the clinic")
    assert [hit.path for hit in open_index().neighbours(doctor, 5)] == ["physician"]


def test_a_rewording_has_a_twin(either_mode, notes, corpus, open_index):
    corpus.save("auth", "本番ではRedisの認証が必要")
    index = open_index()
    assert index.twin(Memory("new", "Use pnpm instead of npm to install packages")).path == "pnpm"
    assert index.twin(Memory("new", "本番環境のRedisには認証が必要です")).path == "auth"


def test_another_fact_on_the_subject_has_no_twin(either_mode, notes, open_index):
    index = open_index()
    assert index.twin(Memory("new", "The production database listens on port 5432")) is None
    assert index.twin(Memory("new")) is None
    assert index.twin(notes) is None
