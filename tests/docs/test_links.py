from urllib.parse import unquote, urlsplit


def targets(page):
    for link in map(urlsplit, page.links):
        if not link.scheme:
            path = page.path.parent / unquote(link.path) if link.path else page.path
            yield path.resolve(), link.fragment


def test_relative_links_and_anchors_resolve(page, pages):
    anchors = {each.path.resolve(): each.anchors for each in pages.values()}
    broken = [
        f"{path}#{anchor}"
        for path, anchor in targets(page)
        if not path.exists() or (anchor and anchor not in anchors.get(path, ()))
    ]
    assert broken == []


def test_the_readme_leads_to_every_page(pages):
    assert pages.keys() - {"README.md", *pages["README.md"].links} == set()
