"""Whom the crawl trusts, and what it says of a certificate that it refuses."""

import ssl

import pytest
from cryptography import x509
from pytest_twisted import ensureDeferred

from newsfinder import trust
from tests.middlewares.certificates import issue

ROOT, STRANGER = issue("Root", is_authority=True), issue("Stranger", is_authority=True)
INTERMEDIATE = issue("Intermediate", ROOT, is_authority=True)
WRONG_HOST = "made for the wrong host; check the station's address"
FAULTS = {
    "expired": ([issue("site", ROOT, days=(-9, -1))], "expired; tell the site's owner"),
    "early": ([issue("site", ROOT, days=(1, 9))], "not valid yet; check this machine's clock"),
    "self-signed": ([issue("site")], "unknown authority; if you trust it, name its authority in SSL_CERT_FILE"),
    "unknown root": ([issue("site", STRANGER), STRANGER], "unknown authority; if you trust it"),
    "no intermediate": ([issue("site", INTERMEDIATE)], "missing intermediate or unknown authority; tell the site's"),
    "another host": ([issue("site", ROOT, names=[x509.DNSName("other.example")])], WRONG_HOST),
    "no names": ([issue("other.example", ROOT, names=[])], WRONG_HOST),
    "no host among its names": ([issue("Other Ltd", ROOT, names=[x509.RFC822Name("a@other.example")])], WRONG_HOST),
    "a malformed name": ([issue("site", ROOT, names=[x509.DNSName("*.*..")])], WRONG_HOST),
}


@pytest.fixture
def secure(website, tmp_path, monkeypatch):
    """Makes a site that sends these certificates. ROOT is trusted."""
    (tmp_path / "root.pem").write_bytes(ROOT.pem)
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "root.pem"))
    return lambda first, *chain: website().with_tls(first.serving(tmp_path, *chain)).with_feed()


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost"])
@pytest.mark.parametrize("fault", FAULTS)
@ensureDeferred
async def test_a_bad_certificate_is_refused_with_its_fault_and_advice(secure, crawl, fault, host):
    chain, advice = FAULTS[fault]
    site = secure(*chain)
    [report] = (await crawl(site.url.replace("127.0.0.1", host))).reports
    assert f"bad certificate: {advice}" in report.note
    assert (report.failed, report.unreachable, site.hits) == (True, False, [])


def test_the_closing_lines_do_not_blame_the_network_for_a_certificate(secure, cli):
    result = cli("crawl", "rss", "-a", f"url={secure(*FAULTS['another host'][0]).url}")
    assert result.returncode == 1
    assert WRONG_HOST in result.stderr
    assert "network" not in result.stderr


@ensureDeferred
async def test_a_handshake_that_fails_is_not_blamed_on_the_network(website, crawl):
    site = website().with_tls(ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER))  # it has no certificate to offer
    [report] = (await crawl(site)).reports
    assert "no secure connection" in report.note
    assert (report.failed, report.unreachable) == (True, False)


@ensureDeferred
async def test_a_whole_chain_is_trusted(secure, crawl):
    site = secure(issue("site", INTERMEDIATE), INTERMEDIATE)
    fresh = site.fill()
    assert (await crawl(site)).urls == site.urls(fresh)


@pytest.mark.parametrize("place", ["openssl_cafile", "openssl_capath"])
@ensureDeferred
async def test_an_authority_that_only_the_system_has_is_trusted(secure, crawl, tmp_path, monkeypatch, place):
    (file := tmp_path / "0123abcd.0").write_bytes(STRANGER.pem)
    system = ssl.get_default_verify_paths()._replace(**{place: str(file if "file" in place else tmp_path)})
    monkeypatch.setattr(ssl, "get_default_verify_paths", lambda: system)
    site = secure(issue("site", STRANGER))
    fresh = site.fill()
    assert (await crawl(site)).urls == site.urls(fresh)
    assert STRANGER.pem.decode() in trust.authorities()


@ensureDeferred
async def test_verification_can_be_switched_off(secure, crawl):
    site = secure(issue("site"))
    fresh = site.fill()
    assert (await crawl(site, settings={"DOWNLOAD_VERIFY_CERTIFICATES": False})).urls == site.urls(fresh)


@ensureDeferred
async def test_a_site_whose_robots_txt_is_on_https_may_send_its_stories_to_http(secure, crawl):
    site = secure(issue("site", ROOT))
    plain, fresh = site.origin.replace("https:", "http:"), site.fill()
    site.routes["/robots.txt"] = lambda: (
        "User-agent: *" if site.hits[-1].is_https else (301, {"Location": f"{site.origin}/robots.txt"}, "")
    )
    for story in fresh:
        site.routes[story.path] = lambda story=story: (
            (301, {"Location": plain + story.path}, "") if site.hits[-1].is_https else story.html(plain)
        )
    result = await crawl(plain, settings={"CONCURRENT_REQUESTS_PER_DOMAIN": 1})
    assert {article.title for article in result.articles if article.text} == {story.title for story in fresh}


@pytest.mark.parametrize("robots", ["User-agent: *", (404, {}, ""), (403, {}, "")])
@ensureDeferred
async def test_only_robots_txt_is_asked_for_at_an_origin_that_redirects_it(secure, crawl, robots):
    site = secure(issue("site", ROOT))
    fresh = site.fill()
    site.routes["/robots.txt"] = lambda: (
        robots if site.hits[-1].is_https else (301, {"Location": f"{site.origin}/robots.txt"}, "")
    )
    assert (await crawl(site.origin.replace("https:", "http:"))).urls == site.urls(fresh)
    assert [hit.path for hit in site.hits if not hit.is_https] == ["/robots.txt"]
    assert site.asked.count("/robots.txt") == 2
