"""The names that exports give their columns, best first. Case, spacing and punctuation do not matter."""

import re

_ITEM_IDS = """parent_asin item_id business_id product_id asin asins sku clothing_id listing_id book_id movie_id
    hotel_id restaurant_id place_id gmap_id app_id recipe_id"""
_OTHER_ITEM_IDS = """product_external_id external_product_id product.product_id id_product comment_post_id
    entity_pk_value product_sku product.product.sku item_sku product_handle handle page_id package_name steam_appid
    game_id course_id imdb_id const film_id property_id location_id google_id business_unit.id company_id store_id
    beer.beer_id wine.wine_id"""

# Two of these in one file are a doubt. The others are tried only where there is none of these.
TEXT = "text review_text reviews.text review_body review_content review reviews body content comment comments feedback"
_OTHER_TEXT = """my_review your_review review_message review_comment review_comments review_detail review_description
    review_text_published customer_review user_review customer_comment product_review comment_content comment_text
    comment_body general_comments overall_comments text.text original_text.text details.comments service.review
    service_review detail message testimonial"""

# A rating under one of these names is a yes or a no. The doubtful ones may also be counts, prose or a model's guess.
THUMBS = """voted_up recommended is_recommended recommended_ind recommend recommends would_recommend do_recommend
    recommendation_type thumbs thumb"""
DOUBTFUL_THUMBS = "recommendation thumbs_up liked is_positive sentiment"
OUT_OF_TEN = "nps nps_score likelihood_to_recommend"
AVERAGE_RATING = "average_score average_rating avg_rating avg_score imdb_rating hotel_rating hotel_score"
SCALE_IN_NAME = re.compile(
    r"(?<=[a-z])[ _(\[]{0,3}(?:(?:out[ _]?of|of|/|(?P<low>[01])[ _]?(?:-|–|to|_))[ _]?(?P<top>\d{1,3})"
    r"|(?:(?<=rating)|(?<=score)|(?<=[ _(]))(?P<bare>10|100)|(?P<percent>%|percent(?:age)?|pct))"
    r"(?: stars| points| scale)?[ )\]]{0,2}$",
    re.IGNORECASE,
)

# Moderation: a state in words, a flag that must not be false, and a flag that must not be true.
STATE = "review_status moderation_status approval_status review_state publish_status moderation curated status state"
SHOWN = "comment_approved approved is_approved published is_published validate visible is_visible"
HIDDEN = "hidden is_hidden deleted is_deleted spam is_spam rejected is_rejected archived"
REPLY_TO = "comment_parent parent_comment_id parent_review_id in_reply_to is_reply"

# Beside these, "author" and "title" are a book's or a film's.
OF_A_WORK = "isbn isbn13 author_lf publisher my_review my_rating your_rating"

REVIEW = {
    "review_id": "review_id id recommendation_id comment_id id_product_comment product_review_id",
    "user_id": """user_id reviewer_id customer_id author_id user reviewer customer author username reviews.username
        author.steamid steamid consumer.id buyer_user_id buyer_id id_customer reviewer.user_id user.user_id member_id
        reviewer_name customer_name author_name reviewer_display_name customer_display_name user_display_name
        consumer.display_name consumer_name author.display_name author_attribution.display_name author_title
        review_author review_username user.username comment_author reviewer_nickname user_nickname nickname
        display_name profile_name buyer_name buyer guest_name full_name wrapper.user_id wrapper.customer.display_name
        """,
    "item_id": f"""{_ITEM_IDS} item product business hotel restaurant product_name item_name {_OTHER_ITEM_IDS}
        product_title item_title hotel_name restaurant_name business_name place_name location.name app_name game_name
        game movie movie_title film book_title course company_name firm item_reviewed.name product_url""",
    # A scraper's "rating" beside a "review_rating" is the item's average.
    "rating": f"""review_rating reviewer_rating reviewer_score my_rating your_rating rating stars star_rating overall
        reviews.rating overall_rating review_score review_stars user_rating user_score customer_rating rating_value
        review_rating.rating_value rating.rating rating.overall ratings.overall im:rating product_rating
        five_star_rating_published service.rating.rating service_rating overall_score score star ratings
        ratings.0.value grade rating_summary {OUT_OF_TEN} {THUMBS} {DOUBTFUL_THUMBS}""",
    "best_rating": "rating_range best_rating review_rating.best_rating max_rating rating.max rating_scale max_score",
    "time": """unix_review_time timestamp review_date date review_time reviews.date created_at datetime time
        timestamp_created review_timestamp review_creation_date review_created_at review_created_date
        review_submit_date_and_time review_datetime_utc create_time created_time create_timestamp created_timestamp
        created_date creation_date date_created created_on created submission_time submission_date submitted_at
        date_submitted published_at_date published_date date_published published_at publish_time date_posted posted_at
        posted_date date_reviewed date_review reviewed_at comment_date_gmt comment_date date_add date_rated date_added
        time_created at updated updated_at last_modified""",
    "summary": "summary review_summary review_title reviews.title review_headline headline title subject",
    "text": f"{TEXT} {_OTHER_TEXT}",
    "pros": """pros pro review_pros pros_text positive_review review_positive review_text_liked liked_text liked likes
        positive positives positive_text positive_comment advantages what_do_you_like_best what_did_you_like
        what_i_liked comment_answers.love""",
    "cons": """cons con review_cons cons_text negative_review review_negative review_text_disliked disliked_text
        disliked dislikes negative negatives negative_text negative_comment disadvantages what_do_you_dislike
        what_did_you_dislike what_i_disliked comment_answers.hate""",
    "status": f"{STATE} status_id {SHOWN} {HIDDEN}",
}
ITEM = {
    "item_id": f"{_ITEM_IDS} id item product business {_OTHER_ITEM_IDS}",
    "title": "product_title item_title product_name item_name business_name title name hotel_name app_name post_title",
}
