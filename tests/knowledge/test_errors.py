import pickle

import pytest

from knowledge import errors

ERROR_CODES = {
    errors.InputError: "invalid_input",
    errors.LanguageError: "unsupported_language",
    errors.LimitError: "limit_exceeded",
    errors.ModelError: "invalid_model",
    errors.SolverError: "solver_failed",
    errors.MissingDependencyError: "missing_dependency",
    errors.DownloadError: "download_failed",
    errors.DeadlineError: "deadline_exceeded",
}


@pytest.mark.parametrize(("error_class", "code"), ERROR_CODES.items())
def test_error_keeps_code_and_parameter_when_pickled(error_class, code):
    error = pickle.loads(pickle.dumps(error_class("too long", parameter="premise")))
    assert (type(error), error.code, error.parameter, str(error)) == (
        error_class,
        code,
        "premise",
        "too long",
    )


def test_input_error_keeps_location_when_pickled():
    error = pickle.loads(pickle.dumps(errors.InputError("empty cell", "pairs.csv", 3)))
    assert (str(error), error.parameter) == ("pairs.csv, line 3: empty cell", None)
