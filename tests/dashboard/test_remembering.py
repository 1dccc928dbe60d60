"""Work that a click must not repeat."""

import cbir
from cbir.datasets import Dataset
from cbir.feedback.learners import learner
from cbir.feedback.marks import Marks
from cbir.feedback.rounds import History
from cbir_dashboard.current import Origin
from cbir_dashboard.library.contents import contents_of
from cbir_dashboard.marking.session import Session


def counting(monkeypatch, owner, name):
    calls, original = [], getattr(owner, name)
    monkeypatch.setattr(owner, name, lambda *given: calls.append(1) or original(*given))
    return calls


def test_contents_are_relabelled_only_when_a_table_changes(folder, monkeypatch):
    index = cbir.Index(folder)
    collection = index.build(())
    monkeypatch.setattr(index, "build", lambda *_: collection)  # as between two listings
    calls = counting(monkeypatch, Dataset, "labelling")
    assert contents_of(index, True) is contents_of(index, True)
    assert len(calls) == 1

    same = "file,class\n" + "".join(f"{p},{p.split('/')[0]}\n" for p in collection.paths)
    for extra, unmatched in (("", 0), ("gone.png,red\n", 1)):
        index.dataset.attach_labels((same + extra).encode())
        labelling = contents_of(index, True).labelling
        assert labelling.table == index.dataset.attached_labels
        assert len(labelling.unmatched) == unmatched
    index.dataset.detach_labels()
    assert contents_of(index, True).labelling.table is None


def test_a_drafted_mark_costs_no_suggestions_and_no_sort(folder, monkeypatch):
    chosen = learner("proportional", [cbir.method("color_moments")])
    calls = []
    monkeypatch.setattr(type(chosen), "suggest", lambda *_: calls.append(1) or [], raising=False)
    collection = cbir.Index(folder).build(chosen.needs)
    query, used = collection.query(0), Marks.of([1])

    def residual(history):
        session = Session(collection, Origin(0), query, history)
        session.suggestions(chosen, 10)
        return session.residual(session.refinement(chosen, history), history.last.marks)

    refined = History().refined(used)
    assert residual(refined) is residual(History(refined.rounds, Marks.of([1, 2])))
    assert len(calls) == 1
    assert set(residual(refined.refined(Marks.of([1, 2]))).order[-2:]) == {1, 2}
    assert len(calls) == 2
