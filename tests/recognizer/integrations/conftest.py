import os

# Ragas and LangChain read these once, so they are set before the test modules import them.
os.environ.update(RAGAS_DO_NOT_TRACK="true", LANGSMITH_TRACING="false", LANGSMITH_TRACING_V2="false")
