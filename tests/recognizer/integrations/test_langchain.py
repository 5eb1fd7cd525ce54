import asyncio
from operator import itemgetter

import pytest
from langchain_core.documents import Document
from langchain_core.language_models import FakeListChatModel
from langchain_core.runnables import RunnablePassthrough

from knowledge.errors import InputError
from recognizer import Recognizer
from recognizer.integrations.langchain import create_verifier

DOCUMENTS = [Document("会議室は5階にある。", metadata={"source": "guide.pdf"}), Document("受付は1階にある。")]


@pytest.fixture
def verifier():
    return create_verifier(Recognizer.load(system="symbolic"))


def test_chain_verifies_a_chat_message_against_its_documents(verifier):
    model = FakeListChatModel(responses=["会議室は7階にある。"])
    chain = RunnablePassthrough.assign(answer=itemgetter("input") | model).assign(verification=verifier)
    (span,) = chain.invoke({"input": "会議室はどこ？", "context": DOCUMENTS})["verification"].spans
    assert (span.text, span.evidence[0].source) == ("7階", "guide.pdf")


def test_batches_keep_their_order(verifier):
    inputs = [{"context": DOCUMENTS, "answer": f"受付は{floor}階にある。"} for floor in (1, 2, 3, 1)]
    for results in (verifier.batch(inputs), asyncio.run(verifier.abatch(inputs))):
        assert [result.supported for result in results] == [True, False, False, True]


def test_missing_answer_raises(verifier):
    with pytest.raises(InputError, match="no text"):
        verifier.invoke({"context": DOCUMENTS})
