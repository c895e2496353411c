"""`serve` on a query, and another query from the Data page."""

import sqlalchemy as sa
from playwright.sync_api import expect

from tests.browser.driver import Server, settle
from tests.support import FRAUD_FLAGS, PASSWORD
from tests.warehouse.rows import ALL, payments


def test_a_query_from_the_command_and_from_the_page(visit, postgres_url, tmp_path):
    engine = sa.create_engine(postgres_url, poolclass=sa.NullPool)
    (rows := payments()).to_sql("t", engine, index=False)
    flags = ["--connection", postgres_url, "--query", ALL, "--reduce", *FRAUD_FLAGS]
    env = {"THRESHOLD_DESK_CONNECTION_RISK": postgres_url}
    with Server(*flags, home=tmp_path / "home", env=env) as server:
        page = visit(server.url)
        main = page.get_by_test_id("stMain")
        expect(main).to_contain_text("3,000 rows were reduced in the database")
        page.get_by_text("The query", exact=True).click()
        settle(page)
        assert PASSWORD not in page.content()

        page.get_by_text("Load something else").click()
        box = page.get_by_label("Query, with one row for each case")
        expect(box).to_have_value(ALL)
        box.fill(f"{ALL} WHERE amont > 20")
        page.get_by_role("button", name="Run the query").click()
        expect(main).to_contain_text('column "amont" does not exist')
        settle(page)
        box.fill(f"{ALL} WHERE amount > 20")
        page.get_by_role("button", name="Run the query").click()
        expect(main).to_contain_text(f"{(rows.amount > 20).sum():,} cases")
    assert PASSWORD not in server.output and "Traceback" not in server.output
