"""Which columns are taken for survival, and how they are decoded."""

import numpy as np
import pandas as pd
import pytest

import omicsub
from omicsub import InputError, OmicsubWarning, read_clinical, survival_curves, survival_summary
from omicsub.clinical.survival import find_survival, list_endpoints

LABELS = pd.Series(list("aaaabbbb"), [f"P{n}" for n in range(1, 9)])
MONTHS = np.array([3.0, 7, 10, 70, 16, 26, 65, 80])
DIED = np.array([1, 1, 1, 0, 1, 1, 0, 0])
SOURCE = ["endpoint", "time_column", "event_column"]


@pytest.fixture
def portal():
    columns = {
        "OS_MONTHS": MONTHS,
        "OS_STATUS": np.where(DIED, "1:DECEASED", "0:LIVING"),
        "PFS_MONTHS": MONTHS / 2,
        "PFS_STATUS": ["1:PROGRESSION"] * 7 + ["0:CENSORED"],
    }
    return pd.DataFrame(columns, LABELS.index.rename("PATIENT_ID"))


def source(clinical, **options):
    return tuple(find_survival(clinical, **options).source.values())


@pytest.mark.parametrize("options", [{}, {"time": "time", "event": "event"}, {"endpoint": "OS"}, {"time": "OS_MONTHS"}])
@pytest.mark.parametrize("time_unit", [None, "months"])
def test_months_are_converted_once(options, time_unit, portal, write):
    path = write(portal.to_csv())
    for clinical in (path, read_clinical(path)):
        summary = survival_summary(LABELS, clinical, time_unit=time_unit, **options)
        np.testing.assert_allclose(summary[["survival_1y", "survival_5y"]], [[0.25, 0.25], [1, 0.5]])
        columns = ["time", "event"] if "event" in options and not time_unit else ["OS_MONTHS", "OS_STATUS"]
        assert summary.loc[0, SOURCE].tolist() == ["OS", *columns]


def test_the_readers_days_stay_days(portal, write):
    clinical = read_clinical(write(portal.to_csv()))
    for options in ({"time": "time", "event": "event"}, {"time_unit": "days"}):
        first = survival_curves(LABELS, clinical, **options).iloc[0]
        assert (first["time"], first["time_unit"]) == (pytest.approx(3 * 365.25 / 12), "days")


@pytest.mark.parametrize("options", [{"time": "PFS_MONTHS"}, {"event": "PFS_STATUS"}, {"endpoint": "pfs"}])
def test_a_time_goes_with_its_own_status(options, portal):
    assert source(portal, **options) == ("PFS", "PFS_MONTHS", "PFS_STATUS")
    assert find_survival(portal, **options).event.sum() == 7


@pytest.mark.parametrize(
    ("endpoint", "time", "event", "unit"),
    [
        ("PFI", "PFI.time", "PFI", None),
        ("DSS", "Months of disease-specific survival", "Disease-specific Survival status", "months"),
        ("DFS", "Disease Free (Months)", "Disease Free Status", "months"),
        ("OS", "Overall Survival Time in Days", "Vital Status", "days"),
        ("OS", "rna:OS.time", "rna:OS", None),
        ("OS", "os_yrs:ch1", "os event:ch1", "years"),
        ("survival", "futime", "fustat", None),
    ],
)
def test_each_sources_names(endpoint, time, event, unit):
    found = find_survival(pd.DataFrame({"age": 60, event: DIED, time: MONTHS}))
    assert (*found.source.values(), found.unit) == (endpoint, time, event, unit)


@pytest.mark.parametrize(
    ("drop", "options", "message"),
    [
        (["PFS_STATUS"], {"time": "PFS_MONTHS"}, "name the `event` too"),
        ([], {"time": "relapse_months"}, "name the `event` too"),
        ([], {"time": "PFS_MONTHS", "event": "OS_STATUS"}, "a time of PFS"),
        ([], {"time": "PFS_MONTHS", "endpoint": "OS"}, "is of 'PFS'"),
        ([], {"endpoint": "DFS"}, "no disease-free survival.*one of 'OS', 'PFS'"),
        ([], {"endpoint": "POS"}, "`endpoint` must be one of"),
        ([], {"time": "seen", "event": "OS_STATUS"}, "'seen' holds dates"),
    ],
)
def test_columns_that_may_not_belong_together_are_refused(drop, options, message, portal):
    clinical = portal.drop(columns=drop).assign(relapse_months=1.0, seen=pd.Timestamp("2020-01-01"))
    with pytest.raises(InputError, match=message):
        find_survival(clinical, **options)


@pytest.mark.parametrize("other", [{"time": range(8)}, {"event": 1 - DIED}, {"time": "10:30", "event": "baseline"}])
def test_an_unrelated_column_neither_wins_nor_is_overwritten(other, portal, write):
    read = read_clinical(write(portal.assign(**other).to_csv()))
    assert source(read) == ("OS", "OS_MONTHS", "OS_STATUS")
    assert all(read[name].tolist() == portal.assign(**other)[name].tolist() for name in other)


def test_a_second_pair_is_used_if_it_agrees_and_otherwise_must_be_chosen(portal):
    in_years = find_survival(portal.assign(time=(MONTHS / 12).round(2), event=DIED))
    assert (in_years.endpoint, in_years.unit) == ("OS", "years")
    capped = portal.assign(time=MONTHS.clip(0, 60), event=DIED)
    with pytest.raises(InputError, match="disagree with 'OS_MONTHS', 'OS_STATUS'"):
        find_survival(capped)
    assert find_survival(capped, time="time", event="event").time.max() == 60
    assert find_survival(capped, "OS").time.max() == 80


@pytest.mark.parametrize(("time_unit", "median"), [("months", 8.5), ("days", 8.5 * 365.25 / 12)])
def test_a_file_and_its_table_in_memory_give_one_answer(time_unit, median, portal, write):
    from_file = survival_summary(LABELS, write(portal.to_csv()), time_unit=time_unit)
    pd.testing.assert_frame_equal(from_file, survival_summary(LABELS, portal, time_unit=time_unit))
    assert from_file.loc[0, ["median", "time_unit"]].tolist() == [pytest.approx(median), time_unit]


def test_the_readers_copy_does_not_hide_its_source(portal, write):
    clinical = read_clinical(write(portal.to_csv()))
    assert find_survival(clinical).unit == "days"
    assert find_survival(clinical, time="OS_MONTHS").unit == "months"
    assert find_survival(clinical.assign(time=MONTHS / 12), time_unit="years").time.max() == pytest.approx(80 / 12)
    for column in ("OS_MONTHS", "OS_STATUS"):
        blanked = clinical.assign(**{column: clinical[column].mask(DIED == 0)})
        with pytest.raises(InputError, match="disagree with 'OS_MONTHS'"):
            find_survival(blanked)
    without_one = find_survival(clinical.assign(time=clinical["time"].mask(MONTHS == 3)))
    assert (np.isnan(without_one.time).sum(), without_one.unit) == (1, "days")


@pytest.mark.parametrize(
    ("header", "units", "extra", "unit"),
    [
        ("OS_hours,OS_status", "", "", "hours"),
        ("ttp_wks,status", "", "", "weeks"),
        ("OS_5yr,status", "", "", "days"),
        ("time,status", ",weeks,\n", "", "weeks"),
        ("OS.time,OS", ",(wk),\n", "", "weeks"),
        ("time,status,time_unit", "", ",Weeks", "weeks"),
        ("futime,fustat,time_unit", "", ",weeks", "weeks"),
    ],
)
def test_a_stated_unit_is_used(header, units, extra, unit, write):
    rows = "".join(f"P{n},{time},{died}{extra}\n" for n, (time, died) in enumerate(zip(MONTHS * 8, DIED, strict=True)))
    time, event = header.split(",")[:2]
    found = find_survival(read_clinical(write(f"sample,{header}\n{units}{rows}")), time=time, event=event)
    assert (found.unit, found.time.max()) == (unit, 640)


def test_one_large_time_does_not_make_days():
    assert find_survival(pd.DataFrame({"time": [*MONTHS[1:], 999], "event": DIED})).unit is None


@pytest.mark.parametrize(
    ("columns", "time_unit", "message"),
    [
        ({"OS_MONTHS": MONTHS}, "years", "is in months"),
        ({"OS_MONTHS": MONTHS * 30}, "days", "is in months"),
        ({"time": MONTHS, "time_unit": ["days", "months"] * 4}, None, "convert them all"),
    ],
)
def test_units_that_contradict_each_other_are_refused(columns, time_unit, message):
    with pytest.raises(InputError, match=message):
        find_survival(pd.DataFrame(columns | {"status": DIED}), time_unit=time_unit)


def events(status, name="state", endpoint=None):
    clinical = pd.DataFrame({"t": np.arange(len(status)), name: status})
    return find_survival(clinical, endpoint, "t", name).event.astype(int).tolist()


@pytest.mark.parametrize(
    ("name", "status"),
    [
        ("is_alive", [0, 1, 1]),
        ("alive", [False, True, True]),
        ("Survived", ["no", "yes", "yes"]),
        ("CNSR", [0, 1, 2]),
        ("alive", ["dead", "alive", "alive"]),
        ("censored", ["dead", "censored", "censored"]),
    ],
)
def test_a_column_that_is_named_for_no_event(name, status):
    assert events(status, name) == [1, 0, 0]


@pytest.mark.parametrize(
    ("name", "status"),
    [("OS_CENSORED", [0, 1]), ("cens", [True, False]), ("relapse_free", [0, 1]), ("alive", [1, 2])],
)
def test_codes_that_are_used_in_both_senses_are_refused(name, status):
    with pytest.raises(InputError, match="coded both ways"):
        events(status, name)


@pytest.mark.parametrize(
    ("endpoint", "status", "expected"),
    [
        (None, ["Died of Disease", "Living", "NED", "AWD"], [1, 0, 0, 0]),
        ("OS", ["DOD", "NED", "AWD", "DOC", "Died of Other Causes"], [1, 0, 0, 1, 1]),
        ("DSS", ["DOD", "NED", "AWD", "DOC", "Died of Other Causes"], [1, 0, 0, 0, 0]),
        ("RFS", ["Relapse", "Relapse-free"], [1, 0]),
        (None, ["0 (dead)", "1 = alive"], [1, 0]),
    ],
)
def test_statuses_in_words(endpoint, status, expected):
    assert events(status, endpoint=endpoint) == expected


@pytest.mark.parametrize(("endpoint", "word"), [(None, "DOC"), ("PFS", "AWD"), ("OS", "Relapse"), (None, "2 (lost)")])
def test_a_word_that_leaves_the_event_open_is_refused(endpoint, word):
    with pytest.raises(InputError, match="should hold"):
        events(["Dead", word], endpoint=endpoint)


def test_the_status_is_decoded_on_the_whole_table():
    clinical = pd.DataFrame({"time": MONTHS, "event": [1] * 7 + [2]}, LABELS.index)
    with pytest.raises(InputError, match="None of the 7 patients"):
        survival_curves(LABELS[:7], clinical)


@pytest.mark.parametrize("labels", [("Dead", "Alive"), ("0:DECEASED", "1:LIVING")])
def test_labels_count_before_codes(labels):
    status = pd.Categorical.from_codes(1 - DIED, labels)
    np.testing.assert_array_equal(find_survival(pd.DataFrame({"time": MONTHS, "status": status})).event, DIED)


@pytest.mark.parametrize("time_unit", [None, "weeks"])
def test_a_duration_knows_its_unit(time_unit):
    clinical = pd.DataFrame({"OS_weeks": pd.to_timedelta(MONTHS * 30, "D"), "OS_status": DIED}, LABELS.index)
    assert survival_summary(LABELS, clinical, time_unit=time_unit)["survival_1y"].tolist() == pytest.approx([0.25, 1])


def test_times_that_differ_by_rounding_are_tied():
    diagnosed = np.linspace(40.1, 80.7, 8)
    years = np.array([0.3, 0.3, 1.1, 2.2, 0.3, 1.1, 1.1, 2.2])
    exact = pd.DataFrame({"time": years, "event": DIED}, LABELS.index)
    subtracted = exact.assign(time=(diagnosed + years) - diagnosed)
    assert subtracted["time"].nunique() > 3
    pd.testing.assert_frame_equal(survival_curves(LABELS, subtracted), survival_curves(LABELS, exact))


@pytest.fixture
def gdc():
    columns = {
        "demographic.vital_status": np.where(DIED, "Dead", "Alive"),
        "demographic.days_to_death": np.where(DIED, MONTHS * 30, np.nan),
        "diagnoses.days_to_last_follow_up": np.where(DIED, np.nan, MONTHS * 30),
    }
    return pd.DataFrame(columns, LABELS.index.rename("cases.submitter_id"))


@pytest.mark.parametrize(
    ("column", "days", "reason"), [(2, -7, "a negative survival time"), (1, 200, "a day of death though alive")]
)
def test_an_impossible_time_leaves_one_patient_out_by_name(column, days, reason, gdc):
    gdc.iloc[3, column] = days
    with pytest.warns(OmicsubWarning, match=f"{reason}: 'P4'"):
        summary = survival_summary(LABELS, gdc)
    assert summary["n"].tolist() == [3, 4]
    assert summary.attrs["left_out"] == {"P4": reason}


@pytest.mark.parametrize(("column", "who"), [(2, "3 of the 3 .*living"), (1, "5 of the 5 .*dead")])
def test_the_living_or_the_dead_alone_are_refused(column, who, gdc):
    gdc.iloc[:, column] = np.nan
    with pytest.raises(InputError, match=who):
        survival_summary(LABELS, gdc)


def test_the_gdcs_follow_up_table_is_read_too(gdc, write):
    last = gdc.iloc[:, 2].dropna().rename("follow_ups.days_to_follow_up")
    without = pd.concat([gdc, gdc]).assign(**{gdc.columns[2]: np.nan})
    path = write(without.to_csv(sep="\t", na_rep="'--"), "gdc/clinical.tsv")
    write("cases.submitter_id\tfollow_ups.days_to_follow_up\n", "gdc/follow_up.tsv")
    assert read_clinical(path)["time"].count() == 10
    write(pd.concat([last / 2, last, last * np.nan]).to_csv(sep="\t", na_rep="'--"), "gdc/follow_up.tsv")
    for given in (path, path.parent):
        curves = survival_curves(LABELS, given)
        assert curves["time"].tolist() == (MONTHS * 30).tolist()
        assert "follow_ups.days_to_follow_up" in curves["time_column"][0]


def test_survival_in_modalities_that_cover_different_patients():
    first = np.arange(8) < 5
    columns = {"rna:OS.time": np.where(first, MONTHS, np.nan), "rna:OS": np.where(first, DIED, np.nan)}
    found = find_survival(pd.DataFrame(columns | {"protein:OS.time": MONTHS, "protein:OS": DIED}))
    np.testing.assert_array_equal([found.time, found.event], [MONTHS, DIED])


def test_a_tables_endpoints_are_listed(portal):
    table = list_endpoints(portal.assign(DFS_MONTHS="soon", DFS_STATUS=1))
    assert table["endpoint"].tolist() == ["OS", "PFS", "DFS"]
    assert table.loc[:1, ["time_unit", "events"]].to_numpy().tolist() == [["months", 5], ["months", 7]]
    assert "'soon'" in table["note"][2]


def test_every_result_names_its_endpoint(portal):
    clinical = portal.assign(drug=[0, 1] * 4)
    results = [
        omicsub.survival_test(LABELS, clinical, endpoint="PFS"),
        omicsub.pairwise_survival(LABELS, clinical, endpoint="PFS"),
        omicsub.hazard_ratios(LABELS, clinical, endpoint="PFS"),
        omicsub.treatment_response(LABELS, clinical, "drug", endpoint="PFS"),
        omicsub.compare_subtypes({"ours": LABELS}, clinical, endpoint="PFS"),
    ]
    assert {tuple(result.loc[0, SOURCE]) for result in results} == {("PFS", "PFS_MONTHS", "PFS_STATUS")}
