from itertools import pairwise

import networkx as nx
import numpy as np
from playwright.sync_api import expect

import covercore as cc
from covercore.base.estimate import significant
from tests.browser.harness import address, button, choose, chosen, pick, settled, visiting


def open_build(page, server, way=None):
    page.goto(f"{server.url}/build")
    if way:
        page.get_by_role("radio", name=way).click()
    settled(page)


def shown_board(page):
    return page.locator(".cc-paint").evaluate("({ grid }) => grid.map((row) => row.join(''))")


def points(page, *cells):
    box, board = page.locator(".cc-paint canvas").bounding_box(), shown_board(page)
    side = box["height"] / len(board)
    return [(box["x"] + (x + 0.5) * side, box["y"] + (y + 0.5) * side) for y, x in cells]


def drag(page, *cells):
    first, *rest = points(page, *cells)
    page.mouse.move(*first)
    page.mouse.down()
    for point in rest:
        page.mouse.move(*point)
    page.mouse.up()


def expect_lambda2(page, graph):
    value = significant(nx.laplacian_spectrum(graph)[1])
    expect(page.locator(".cc-figure .value").first).to_have_text(value)


def graph_of(board):
    graph = nx.grid_2d_graph(len(board), len(board[0]))
    return graph.subgraph((y, x) for y, x in graph if board[y][x] != "#")


def test_no_stroke_is_lost_and_the_draft_outlives_a_reload(page, server):
    open_build(page, server)
    choose(page, "Start from", "Empty floor")
    settled(page)
    dots = [(y, x) for y in range(1, 10, 2) for x in range(1, 18, 2)]
    for point in points(page, *dots):
        page.mouse.click(*point)
    drag(page, (0, 9), (8, 9))
    drag(page, (10, 18), (0, 18))  # the goal
    board = shown_board(page)
    walls = {(y, x) for y, row in enumerate(board) for x, cell in enumerate(row) if cell == "#"}
    assert walls == {*dots, *((y, 9) for y in range(9))}
    assert (board[0][18], board[10][18]) == ("G", ".")
    settled(page)
    assert cc.open_study(page.url).draft.board.split() == board
    button(page, "Undo").click()
    page.wait_for_function("document.querySelector('.cc-paint').grid[10][18] == 'G'")
    button(page, "Redo").click()
    settled(page)
    page.reload()
    expect_lambda2(page, graph_of(board))
    button(page, "Explore this world").click()
    expect(button(page, "Add pair")).to_be_visible()
    expect_lambda2(page, graph_of(board))


def test_a_finger_paints_and_an_unfinished_map_is_explained(browser, server):
    with visiting(browser, 390, 800, has_touch=True, is_mobile=True) as page:
        open_build(page, server)
        touch = page.context.new_cdp_session(page)
        start, end = points(page, (1, 6), (3, 6))
        for kind, places in (("touchStart", [start]), ("touchMove", [end]), ("touchEnd", [])):
            fingers = [{"x": x, "y": y} for x, y in places]
            touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})
        expect(page.get_by_role("alert")).to_contain_text("goal is walled off")
        expect_lambda2(page, graph_of([row[:7] for row in shown_board(page)]))
        expect(button(page, "Explore this world")).to_be_disabled()
        page.get_by_role("radio", name="Erase").tap()
        page.touchscreen.tap(*points(page, (8, 6))[0])
        expect(page.get_by_role("alert")).to_have_count(0)
        settled(page)
        button(page, "Explore this world").tap()
        expect(button(page, "Add pair")).to_be_visible()


def test_typed_text_is_kept_until_it_is_a_map(page, server):
    open_build(page, server)
    pick(page, "As text")
    box = page.locator(".st-key-map-text textarea")
    box.fill("S...\n..\n...G")
    box.press("Control+Enter")
    expect(page.get_by_role("alert")).to_contain_text("Line 2 has 2 cells")
    assert box.bounding_box()["height"] > 150
    box.fill("S...\n.\n...G")
    page.reload()
    expect(box).to_have_value("S...\n.\n...G")
    box.fill("S...\n.##.\n...G")
    box.press("Control+Enter")
    expect_lambda2(page, nx.cycle_graph(10))
    page.get_by_label("Rows", exact=True).fill("1")
    page.get_by_label("Rows", exact=True).press("Enter")
    expect_lambda2(page, nx.path_graph(4))
    expect(box).to_have_value("S..G\n")


def test_the_gallery_follows_its_sizes(page, server):
    open_build(page, server, "Gallery")
    page.get_by_role("radio", name="Cycle").click()
    size = page.get_by_label("States", exact=True)
    size.fill("7")
    size.press("Enter")
    expect_lambda2(page, nx.cycle_graph(7))
    button(page, "Explore this world").click()
    expect(button(page, "Add pair")).to_be_visible()
    expect_lambda2(page, nx.cycle_graph(7))


def test_an_upload_is_explained_and_a_bad_one_changes_nothing(page, server):
    open_build(page, server, "Upload")
    before, box = page.url, page.locator("input[type=file]")
    box.set_input_files({"name": "**x**.png", "mimeType": "image/png", "buffer": page.screenshot()})
    expect(page.get_by_role("alert")).to_contain_text("a picture, which cannot be read")
    expect(page.get_by_text("Cannot use **x**.png.")).to_be_visible()
    assert page.url == before
    edges = "".join(f"{a},{b}\n" for names in ("pqrstu", "hij") for a, b in pairwise(names))
    settled(page)
    box.set_input_files({"name": "two.csv", "mimeType": "text/csv", "buffer": edges.encode()})
    expect(page.get_by_text("left out 1 other component with 3 states")).to_be_visible()
    choose(page, "First row", "A header")
    expect_lambda2(page, nx.path_graph(5))
    choose(page, "Component", "2: 3 states")
    expect_lambda2(page, nx.path_graph(3))
    button(page, "Explore this world").click()
    expect(chosen(page, "World")).to_have_text("two.csv")
    assert cc.open_study(page.url).world.names == tuple("hij")


def upload(page, name, text):
    file = {"name": name, "mimeType": "text/csv", "buffer": text.encode()}
    page.locator("input[type=file]").set_input_files(file)
    expect(page.locator(".cc-file")).to_contain_text(name)
    settled(page)


def test_an_unclear_table_is_asked_about_and_any_reading_can_be_corrected(page, server):
    graph = nx.convert_node_labels_to_integers(nx.petersen_graph(), 100)
    open_build(page, server, "Upload")
    upload(
        page, "contacts.txt", "".join(f"{20 * t} {a} {b}\n" for t, (a, b) in enumerate(graph.edges))
    )
    expect(page.get_by_text("How should contacts.txt be read?")).to_be_visible()
    expect(page.locator(".cc-first-rows tbody tr").first).to_have_text("0100101")
    expect(button(page, "Explore this world")).to_have_count(0)
    button(page, "From column 2 to column 3").click()
    expect_lambda2(page, graph)
    expect(page.get_by_text("States: 100 · 101")).to_be_visible()
    page.reload()
    expect_lambda2(page, graph)
    button(page, "Share").click()
    expect(page.get_by_role("alert")).to_contain_text("does not hold this upload")
    page.keyboard.press("Escape")

    upload(page, "roads.csv", "source,target,via\n<b>a,b,x\nb,c,x\nc,d,x\n")
    expect_lambda2(page, nx.path_graph(4))
    expect(page.locator(".cc-first-rows td").first).to_have_text("<b>a")
    choose(page, "Target", "via")
    expect_lambda2(page, nx.star_graph(3))


def test_a_new_upload_inherits_nothing_and_pasted_text_stays(page, server):
    open_build(page, server, "Upload")
    upload(page, "two.csv", "p,q\nq,r\nr,s\ns,t\nx,y\ny,z\n")
    choose(page, "First row", "A header")
    choose(page, "Component", "2: 3 states")
    expect_lambda2(page, nx.path_graph(3))
    upload(page, "ring.csv", "".join(f"{a},{b}\n" for a, b in nx.cycle_graph(7).edges))
    expect_lambda2(page, nx.cycle_graph(7))
    box = page.get_by_role("textbox", name="Or paste")
    box.fill("1,2\n2,3\n3,4\n4,5")
    page.evaluate(
        "document.activeElement.blur(); document.querySelector('.cc-file button').click()"
    )
    expect_lambda2(page, nx.path_graph(5))
    expect(box).to_have_value("1,2\n2,3\n3,4\n4,5")


def test_exploring_a_drawing_again_keeps_the_work_and_a_typo_stops_it(page, server):
    board = cc.Study().draft.board
    study = cc.Study(
        world=cc.MapSource(text=board, slip=0.1),
        steps=("covering", ("0,1", "9,9")),
        goal={"kind": "state", "state": "4,4"},
    )
    page.goto(address(server, study, "build"))
    settled(page)
    before = cc.open_study(page.url)
    button(page, "Explore this world").click()
    expect(page.locator(".cc-stepping")).to_contain_text("step 2")
    assert cc.open_study(page.url) == before
    page.get_by_role("link", name="Build").click()
    settled(page)
    drag(page, (7, 2))
    button(page, "Explore this world").click()
    expect(page.locator(".cc-stepping")).to_contain_text("step 2")
    settled(page)
    edited = cc.open_study(page.url)
    assert (edited.world.text != board, edited.world.slip, edited.goal) == (True, 0.1, before.goal)

    page.get_by_role("link", name="Build").click()
    pick(page, "As text")
    page.locator(".st-key-map-text textarea").fill("S...\n..\n...G")
    button(page, "Explore this world").click()
    expect(page.locator(".cc-notice")).to_contain_text("no map yet. Line 2 has 2 cells")
    assert "/build" in page.url


def test_a_drawing_too_large_for_a_link_says_so_and_outlives_a_reload(page, server):
    noise = np.random.default_rng(0).choice(list("#..GG"), (200, 200))
    noise[0, :3] = list("S..")
    rows = ["".join(row) for row in noise]
    open_build(page, server)
    pick(page, "As text")
    box = page.locator(".st-key-map-text textarea")
    box.fill("\n".join(rows))
    box.press("Control+Enter")
    expect(page.get_by_label("Rows", exact=True)).to_have_value("200")
    settled(page)
    page.reload()
    settled(page)
    assert shown_board(page) == rows
    button(page, "Share").click()
    expect(page.locator(".st-key-share-menu")).to_contain_text("no room for the drawing")
