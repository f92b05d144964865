"""What shops, app stores and scrapers export. All the reviews here are invented."""

import json
import pickle
from collections import Counter
from datetime import UTC, datetime
from pathlib import Path
from types import SimpleNamespace

import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from justirec.errors import JustirecError
from justirec.readers import EmptyFile, ReviewFile, json_documents, read_items, read_reviews

EXPORTS = Path(__file__).parent / "exports"
DAY = datetime(2020, 3, 4, tzinfo=UTC)
SECONDS = int(DAY.timestamp())


def read_file(path, rating_scale=None, **columns):
    file = pickle.loads(pickle.dumps(ReviewFile(path, columns, None, rating_scale)))
    chunks = list(file.chunks())
    reviews, rejects, withdrawn = (
        pa.concat_tables(getattr(chunk, name) for chunk in chunks).to_pydict()
        for name in ("reviews", "rejects", "withdrawn")
    )
    notes = sum((chunk.notes for chunk in chunks), Counter())
    return SimpleNamespace(**reviews, **rejects, withdrawn=withdrawn, notes=notes, notices=file.notices)


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("exports") / "reviews"

    def read(content, rating_scale=None, **columns):
        path.write_text(content if isinstance(content, str) else json.dumps(content))
        return read_file(path, rating_scale, **columns)

    return read


def rated(values, column="rating"):
    return [{"text": "Fine", column: value} for value in values]


@pytest.mark.parametrize(
    ("name", "expected"),
    {
        "ten_point_scale.csv": {"rating": [1, 1, 1, 5, 4.5, 4, 5, 4.5, 4, 5, 4.5]},
        "tripadvisor.csv": {"rating": [5, 1, 4, 1]},
        "google_business.json": {"rating": [5, 4, 1], "user_id": ["Guest 0", "Guest 1", "Guest 2"], "line": []},
        "steam.json": {"rating": [5, 1], "user_id": ["100", "101"], "review_id": ["0", "1"]},
        "play_console.csv": {"item_id": ["com.example.a"] * 2, "reason": ["empty text"] * 3},
        "goodreads.csv": {"rating": [5, 2], "user_id": [None] * 2, "summary": [None] * 2, "item_id": ["11", "12"]},
        "booking.csv": {
            "text": ["Pros:\nThe room was spotless and the staff were kind", "Cons:\nThe lift was slow"],
            "rating": pytest.approx([4.6, 1.9]),
            "item_id": ["Hotel Elm"] * 2,
        },
        "yotpo.csv": {
            "user_id": ["Buyer 0", "Buyer 2"],
            "item_id": ["55"] * 2,
            "time": [datetime(2022, 3, day, 10, tzinfo=UTC) for day in (1, 3)],
            "reason": ["rejected or not approved"],
        },
        "woocommerce.csv": {
            "user_id": ["Buyer 0", "Buyer 1", "Buyer 2"],
            "item_id": ["50"] * 3,
            "time": [datetime(2023, 1, 2, 10, tzinfo=UTC)] * 3,
        },
        "snap.txt": {"user_id": ["U0", "U1"], "item_id": ["B1"] * 2, "rating": [5, 5], "summary": ["Nice"] * 2},
    }.items(),
)
def test_samples(name, expected):
    got = read_file(EXPORTS / name)
    assert {field: getattr(got, field) for field in expected} == expected


def test_a_time_of_minus_one_is_unknown():
    got = read_file(EXPORTS / "time_is_minus_one.jsonl")
    assert (got.time[3], got.notes["time_not_understood"]) == (None, 1)


def test_markup_is_no_title():
    assert read_items(EXPORTS / "items_with_markup.jsonl").to_pylist() == [{"item_id": "B1", "title": None}]


SERVICES = {
    "Trustpilot": '{"links": [], "reviews": [{"id": "r", "consumer": {"id": "u", "displayName": "Al"}, "stars": 2,'
    '"businessUnit": {"id": "i"}, "text": "Snug", "companyReply": {"text": "Thanks"}, "createdAt": "2020-03-04",'
    '"status": "active"}]}',
    "Judge.me": '{"current_page": 1, "reviews": [{"body": "Snug", "rating": 2, "product_external_id": "i", "reviewer":'
    '{"id": "u"}, "curated": "not-yet", "published": true, "hidden": false, "created_at": "2020-03-04"}]}',
    "Bazaarvoice": '{"Results": [{"ProductId": "i", "AuthorId": "u", "Rating": 4, "RatingRange": 10, "Pros": null,'
    '"IsRecommended": true, "ReviewText": "Snug", "SubmissionTime": "2020-03-04", "ModerationStatus": "APPROVED"}],'
    '"Includes": {"Reviews": {"9": {"ReviewText": "Other"}}}, "Errors": []}',
    "Stamped": '{"results": [{"review": {"author": "u", "productId": "i", "rating": 2, "body": "Snug", "reply": "Hi",'
    '"dateCreated": "2020-03-04"}, "customer": {"email": "a@example.com"}}]}',
    "App Store Connect": '{"productId": "i", "data": [{"id": "r", "attributes": {"rating": 2, "body": "Snug",'
    '"reviewerNickname": "u", "createdDate": "2020-03-04"}}], "included": [{"attributes": {"body": "Thanks"}}]}',
    "App Store RSS": '{"appId": "i", "feed": {"author": {"name": {"label": "Store"}}, "entry": [{"author": {"name":'
    '{"label": "u"}}, "updated": {"label": "2020-03-04"}, "im:rating": {"label": "2"}, "content": {"label": "Snug",'
    '"attributes": {"type": "text"}}}]}}',
    "Play API": '{"packageName": "i", "reviews": [{"authorName": "u", "comments": [{"userComment": {"text": "Snug",'
    f'"starRating": 2, "lastModified": {{"seconds": "{SECONDS}"}}}}}}, {{"developerComment": {{"text": "Hi"}}}}]}}]}}',
    "Outscraper": '[{"name": "Elm", "place_id": "i", "rating": 4.6, "reviews": 80, "reviews_data": [{"author_id": "u",'
    f'"review_text": "Snug", "owner_answer": "Thanks", "review_rating": 2, "review_timestamp": {SECONDS}}}]}}]',
    "Feefo": '{"reviews": [{"customer": {"display_name": "u"}, "products": [{"rating": {"min": 1, "max": 5,'
    '"rating": 2}, "review": "Snug", "product": {"sku": "i"}, "created_at": "2020-03-04"}]}]}',
    "Outscraper CSV": "place_id,rating,reviews,author_id,review_text,review_rating,review_datetime_utc\n"
    "i,4.6,80,u,Snug,2,2020-03-04",
    "Apify": "placeId,totalScore,reviewerId,text,rating,stars,publishedAtDate\ni,4.6,u,Snug,,2,2020-03-04",
    "play-scraper": "appId,userName,content,score,thumbsUpCount,at,replyContent\ni,u,Snug,2,9,2020-03-04,Thanks",
    "Shopify": "product_handle,state,rating,author,body,reply,created_at\ni,published,2,u,Snug,Thanks,2020-03-04",
    "Okendo": "productId,name,email,rating,body,isApproved,dateCreated\ni,u,a@example.com,2,Snug,true,2020-03-04",
    "Etsy": f"listing_id,buyer_user_id,rating,review,create_timestamp\ni,u,2,Snug,{SECONDS}",
    "Magento": "entity_pk_value,status_id,detail,nickname,customer_id,rating_summary,created_at\n"
    "i,1,Snug,u,,40,2020-03-04\ni,2,Loose,v,,100,2020-03-04",
    "PrestaShop": "id_product;id_customer;content;customer_name;grade;validate;deleted;date_add\n"
    "i;0;Snug;u;2;1;0;2020-03-04\ni;7;Loose;v;5;1;1;2020-03-04\ni;7;Loose;v;5;0;0;2020-03-04",
    "IMDb": "reviewer,movie,rating,review_date,review_detail\nu,i,4/10,4 March 2020,Snug",
    "Letterboxd": "Date,Name,Year,Rating,Review,Username\n2020-03-04,i,1999,★★,Snug,u",
}


@pytest.mark.parametrize("service", SERVICES)
def test_other_services_need_no_flags(read, service):
    got = read(SERVICES[service])
    assert (got.user_id, got.item_id, got.rating, got.time, got.text) == (["u"], ["i"], [2], [DAY], ["Snug"])


@pytest.mark.parametrize(
    ("column", "values", "stars"),
    [
        ("rating", [2, 4, 8, 10, 0], [1, 2, 4, 5, 1]),
        ("rating", [3, 60, 85, 100], [1, 3, 4.25, 5]),
        ("rating", [0, 0, 0, 0.5, 5], [None, None, None, 1, 5]),
        ("rating", [1, 1], [1, 1]),
        ("rating", [5] * 40 + [55], [5] * 40 + [None]),
        ("rating", ["7/10", "4", "80%", "0/5", "15/20"], [3.5, 2, 4, 1, 3.75]),
        ("rating", ["★★☆☆☆", "⭐️⭐️⭐️", "★★★½", "two stars", "1 - Poor", "4,0 von 5 Sternen"], [2, 3, 3.5, 2, 1, 4]),
        ("rating", ["Excellent", "Very good", "Terrible", "did not like it"], [5, 4, 1, 1]),
        ("rating", ["Recommended", "Not Recommended", "👎", "thumbs_up", False], [5, 1, 1, 5, 1]),
        ("recommended", [1, 1], [5, 5]),
        ("Liked", [0, 1], [1, 5]),
        ("Rating (out of 10)", [4, 5], [2, 2.5]),
        ("rating_10", [4, 5], [2, 2.5]),
        ("Score (1-10)", [0, 4], [None, 2]),
        ("Rating %", [20, 10], [1, 1]),
        ("rating", [3] * 1200 + [9] * 200, [1.5] * 1200 + [4.5] * 200),
    ],
)
def test_ratings_become_stars(read, column, values, stars):
    assert read(rated(values, column)).rating == stars


@pytest.mark.parametrize(
    ("column", "values", "doubt"),
    [
        ("rating", [0, 1, 1, 0], "best rating or the worst"),
        ("rating", [2, 4, 5, 3, 4, 7], "no usual scale"),
        ("rating", [8, 14, 17], "no usual scale"),
        ("rating", ["A+", "C", 4], r"2 of 3 .* 'A\+'"),
        ("rating", [4, 2] * 500 + ["B"] * 1001, "'B'"),
        ("rating", [4, 2] * 500 + [9] * 200, "starts like ratings out of 5"),
        ("score", [0, 0, 0, 1, 2, 5], "may be votes"),
    ],
)
def test_a_doubt_is_an_error_that_names_the_way_out(read, column, values, doubt):
    with pytest.raises(JustirecError, match=f"{doubt}.*--rating-scale.*--column rating="):
        read(rated(values, column))


@pytest.mark.parametrize(
    ("scale", "stars"),
    [("10", [1, 1, 2]), ("1-10", [None, 1, 2]), ("0-5", [1, 1, 4]), ("5", [None, 1, 4]), ("thumbs", [1, 5, None])],
)
def test_a_given_scale_settles_it(read, scale, stars):
    assert read(rated([0, 1, 4]), scale).rating == stars


@pytest.mark.parametrize("scale", ["ten", "0", "5-1", "1-1"])
def test_a_bad_scale(scale):
    with pytest.raises(JustirecError, match="is not a scale"):
        read_reviews(EXPORTS / "steam.json", rating_scale=scale)


def test_other_columns_inform_the_rating(read):
    assert read("text,stars,recommended\nFine,2,yes\nFine,,no\nFine,0,no").rating == [2, 1, 1]
    assert read("text,score,voted_up\nFine,0,true\nFine,0,true\nFine,5,false").rating == [5, 5, 1]
    assert read("text,average_score,reviewer_score\nFine,7.7,4").rating == [2]
    with pytest.raises(JustirecError, match="'review_rating'"):
        read("text,rating,review_rating\nFine,4.6,D")


@given(st.sampled_from([10, 100]), st.lists(st.floats(0, 1), min_size=1, max_size=30))
def test_a_bad_rating_is_never_read_as_good(read, top, shares):
    values = [round(share * top) for share in shares] + [top]
    try:
        stars = read(rated(values)).rating
    except JustirecError:
        return
    if values.count(top) > 2 or len(values) < 20:
        assert all(got < 3 for got, value in zip(stars, values, strict=True) if value < 0.6 * top)


def test_notices(read):
    scale, item, user, time = read(rated([2, 9])).notices
    assert "out of 10" in scale
    assert ["--column item_id=" in item, "--column user_id=" in user, "--column time=" in time] == [True] * 3
    assert "bad review may be cited" in read("item,user,date,text\ni,u,2020-03-04,Fine").notices[0]
    assert read(SERVICES["Shopify"]).notices == read(SERVICES["Shopify"], rating="").notices == []


WRAPPINGS = [
    lambda rows: json.dumps({"total": 9, "reviews": rows}),
    lambda rows: json.dumps({"status": {"message": "OK"}, "response": {"data": {"list": rows}, "n": 1.5}}, indent=1),
    lambda rows: json.dumps({"reviews": dict(enumerate(rows))}),
    lambda rows: json.dumps({"data": {"reviews": {"edges": [{"node": row} for row in rows]}}}),
    lambda rows: "\n".join(json.dumps({"results": page}) for page in ([], rows[:1], rows[1:])),
    lambda rows: "".join(json.dumps({"results": page}) for page in (rows[:1], rows[1:])),
    lambda rows: json.dumps([{"page": n, "reviews": [row]} for n, row in enumerate(rows)]),
    lambda rows: json.dumps([rows[:1], rows[1:]]),
    lambda rows: '{"reviews": [\n' + ",\n".join(map(json.dumps, rows)) + "\n]}",
]


@given(st.sampled_from(WRAPPINGS), st.lists(st.text('ab"\\{}], é', max_size=300), min_size=1), st.booleans())
def test_wrapping_changes_nothing(read, wrap, texts, is_large):
    texts = [f"a{text}z" for text in texts]
    rows = [{"stars": 4, "author": {"id": "u"}, "text": text, "replies": [{"text": "Thanks"}]} for text in texts]
    with pytest.MonkeyPatch.context() as patch:
        if is_large:
            patch.setattr(json_documents, "_BLOCK_CHARS", 2000)
        got = read(wrap(rows))
    assert (got.text, set(got.user_id), got.reason) == (texts, {"u"}, [])


def test_a_wrapper_on_one_line_of_several_megabytes(read):
    got = read({"asin": "i", "reviews": [{"text": "sturdy " * 9000 + "legs"}] * 80})
    assert got.item_id == ["i"] * 80


def test_dotted_paths(read):
    content = {"found": [{"said": {"en": "Snug"}, "by": {"tag": "u"}}]}
    assert read(content, text="said.en", user="by.tag").user_id == ["u"]
    with pytest.raises(JustirecError, match=r"no text column among 'said\.en', 'by\.tag'"):
        read(content)
    assert read({"i": [{"text": "Snug"}], "j": [{"text": "Soft"}]}, item="wrapper.key").item_id == ["i", "j"]


def test_rows_with_only_stars_fail_no_file(read):
    assert read("stars,text\n5,\n4,\n").reason == ["empty text"] * 2
    quiet = {"starRating": "FIVE", "reviewReply": {"comment": "Thanks"}, "comments": [{"text": "Thanks"}]}
    got = read({"reviews": [quiet] * 1500 + [{"starRating": "ONE", "comment": "Loud"}]})
    assert (got.text, got.rating, got.reason) == (["Loud"], [1], ["no text"] * 1500)


@pytest.mark.parametrize("content", ["", "[]", "stars,text\n", '{"reviews": [], "total": 0}', '{"data": []}'])
def test_an_empty_file_has_its_own_error(read, content):
    with pytest.raises(EmptyFile, match="reviews: the file is empty"):
        read(content)


def test_liked_and_disliked(read):
    got = read("comments,pros,cons,likes\nFine,Light,Loud,3\n,N/A,Nothing at all.,0\nFine,-,none,1\n")
    assert (got.text, got.reason) == (["Fine\n\nPros:\nLight\n\nCons:\nLoud", "Fine"], ["empty text"])
    got = read([{"What do you like best about Elm?": ["Fast", "Small"], "What do you dislike about Elm?": "No export"}])
    assert got.text == ["Pros:\nFast\nSmall\n\nCons:\nNo export"]


def test_withdrawn_rows_can_be_taken_down(read):
    approved = read("user,text,status\nu,Snug,approved\nv,Soft,CA\n")
    got = read("user,text,status\nu,Snug,Rejected\nv,Soft,pending review\nw,,spam\n")
    assert (got.text, got.reason) == ([], ["rejected or not approved"] * 3)
    assert (got.withdrawn["review_id"][:2], got.withdrawn["text"][2]) == (approved.review_id, "")
    assert read("text,status\nSnug,pending\n", status="").text == ["Snug"]


def test_a_reply_in_a_row_of_its_own(read):
    got = read("comment_content,comment_parent\nLoud,0\nOur fans are quiet,1\n")
    assert (got.text, got.reason) == (["Loud"], ["a reply, not a review"])


def test_guests_are_not_one_person(read):
    users = [0, "Anonymous", "A Google user", "Amazon Customer", "guest", "Verified Buyer", "Guest 7", "Ann"]
    got = read([{"user": user, "text": "Fine"} for user in users])
    assert (got.user_id, got.notes) == ([None] * 6 + users[6:], {"user_id_anonymous": 6})
