"""Made-up paths in the shapes that publishing platforms use. The link weights are fitted to these too."""

UUID = "3f2b8c1e-7a44-11ef-9c3d-0b5e6f7a8c9d"

STORIES = f"""
    /2026/03/04/council-votes/ /2026/03/04/flood/ /2026/mar/04/council-votes/ /2026/03/council-votes.html
    /news/2026/03/council-votes.html /news/local/2026/03/04/council-votes/ /2026-03-04/council-votes
    /politics/2026-03-04/council-votes /council-delays-bridge-vote/ /bridge-vote-delayed/ /news/bridge-vote-delayed
    /news/local-news/council-delays-bridge-vote/ /news/local/school-board-approves-budget
    /weather/storm-knocks-out-power-to-thousands/ /community/volunteers-clean-up-riverbank
    /?p=123 /?p=48211 /story.php?id=123456 /index.php?option=com_content&view=article&id=4821 /news.asp?ArticleID=981
    /main.asp?SectionID=1&SubSectionID=2&ArticleID=98123 /article123456.html /news/local/article291234567.html
    /node/4821 /news/4821 /story/4821.html /archives/4821 /news/123456 /news/2026/03/04/123456
    /news/local/council-votes/article_{UUID}.html /article_{UUID}.html /news/article_{UUID}.html
    /story/news/local/2026/03/04/council-votes/81234567007/ /news/local/council-votes/ABCDEFGHIJKLMNOPQRSTUVWXYZ/
    /news/local/council-votes/RX4K7QB2NGKDHCAQ2PSD2SKPU3/ /article/council-votes/61234567
    /article/news/local/council-votes/281-{UUID} /council-votes/14412345/ /post/council-votes/14412345/
    /news/local/council-votes/3412345/ /springfield/news/council-delays-bridge-vote/
    /news/article/Council-votes-19123456.php /stories/council-votes,4821 /stories/flood,148724
    /news/council-votes-bb12cd34 /news/council-votes-bbaacdef /news/council-votes-20481234
    /ohio/springfield/council-delays-bridge-vote /blog/council-delays-bridge-vote /post/council-votes /post/flood
    /single-post/council-votes /p/council-votes /p/flood /news/4821-council-votes /news/123456/council-votes
    /news/obituary-scam-targets-families /news/legal-fight-over-podcast-ends /news/author-visits-library-on-tuesday
    /news/student-wins-essay-contest /news/hospital-to-lay-off-staff /news/airport-terminal-named-best-of-the-year
    /news/city-council-election-results /2026/03/04/county-changes-its-privacy-policy/ /news/search-ends-for-hiker
    /news/school-board-election-results/ /news/county-court-election-results-today
    /sports/girls-basketball-state-results /news/city-council-budget/ /news/bridge-repair-delays/
    /2026/03/04/council-votes/amp/ /news/council-delays-bridge-vote?utm_source=rss#comments
    /noticias/el-concejo-aplaza-la-votaci%C3%B3n /obituaries/jane-doe /category/news/2026/03/04/council-votes/
    /topics/health/clinic-to-close-after-forty-years-downtown /news/mayor-asks-residents-to-work-with-police
    /noticia/puente-cerrado /posts/council-votes/ /obituary/jane-doe /stolen-stop-sign-in-river-is-found/
""".split()
OTHERS = f"""
    / /index.html /news/ /news/local-news/ /sports/high-school-sports/ /news/crime-and-courts/ /things-to-do/
    /opinion/letters-to-the-editor/ /sports/high-school/boys-basketball /arts-and-entertainment /ohio/springfield
    /tag/city-council/ /tag/springfield-public-school-district-budget/ /tags/2026-03-04/ /topic/bridge-repair-project
    /category/news/ /category/springfield-city-council-meetings/ /author/jane-doe/ /author/mary-ann-van-der-berg/
    /author/123456 /staff/2647123001/jane-doe/ /people/mary-ann-doe /users/profile/jane%20doe /by/mary-ann-doe
    /page/2/ /news/page/12/ /2026/03/page/2/ /news/?page=2 /?paged=3 /news/2 /2026/ /2026/03/ /2026/03/04/
    /news/2026/03/04/ /archives/2026/03 /archive/202603 /archive/20260304/ /?m=202603 /?cat=12 /?page_id=4821
    /?s=bridge+vote /search/?q=council-delays-bridge-vote /section.php?id=123456 /category.php?id=12
    /calendar/2026-03-04/ /calendar/event/20260304/123456/spring-craft-fair /events/2026-03-04/ /events/month/2026-03/
    /event/spring-craft-fair-at-the-park/ /events/spring-craft-fair-at-the-park/2026-03-04/
    /community-calendar/event/spring-craft-fair-04-03-2026 /contests/win-four-tickets-to-the-state-fair/
    /about-us/ /about/our-mission-and-our-history /contact-us /privacy-policy/ /terms-of-use /advertise-with-us/
    /fcc-public-inspection-file /site/terms.html /subscribe /sign-up-for-our-daily-newsletter /submit-a-news-tip/
    /meet-the-team/ /obituaries/ /public-notices /e-edition /video-gallery/ /weather/closings-and-delays
    /feed/ /2026/03/04/council-votes/feed/ /p/council-votes/comments /2026/03/04/council-votes/?share=email
    /wp-content/uploads/2026/03/council-delays-bridge-vote.jpg /files/2026/03/04/agenda-for-the-meeting.pdf
    /news/local.rss /sitemap-2026-03-04.xml /news/council-votes/image_{UUID}.html /ads/sale/ad_{UUID}.html
    /podcast/the-morning-hour /show/all-things-local /stories/ /post/ /articles/sports
    /contest/win-a-trip-to-the-coast/ /sweepstakes/win-a-trip-to-the-coast/ /giveaways/four-tickets-to-the-fair/
    /search/council-delays-bridge-vote /job/1330862/night-porter-wanted/ /product/framed-front-page-of-the-flood/
    /autor/ana-maria-de-la-cruz/ /venue/old-town-opera-house/ /places/old-town-hardware-and-feed/
    /enter-to-win-four-tickets/ /fair-tickets-contest-rules/ /boat-giveaway-official-rules/ /meet-our-news-team/
    /coupons/best-buy-promo-codes/ /shop/womens-blue-team-hoodie/
""".split()
WITH_TEXT = [
    ("/bridge-vote/", "Council delays its vote on the bridge again", True),
    ("/sports/red-river-hawks/", "Red River Hawks", False),
    ("/sports/red-river-hawks/", "Red River Hawks (Opens in new window)", False),
    ("/lottery-drawing/1234567/", "Lottery Drawing", False),
    ("/valley-public-radio-signal-map", "Signal Map", False),
    ("/news/bridge-vote-delayed", "Read more »", True),
    ("/news/bridge-vote-delayed", "2 hours ago", True),
    ("/news/bridge-vote-delayed", "12 Shares", True),
    ("/news/bridge-vote-delayed", "img.wide{width:100%}", True),
    ("/2026/03/04/council-votes/", "Politics", True),
    (f"/obituaries/jane-doe/article_{UUID}.html", "Jane Doe", True),
    ("/stories/jane-doe,4821", "Jane Doe", True),
    ("/news/123456", "市議会が橋の採決を再び延期した", True),
    ("/news/the-bugle-editors-list-893846", "Contact", False),
    ("/news/barge-arrives-at-last-893846", "Video", True),
    ("/tag/bridge/", "Everything that we have written about the bridge", False),
    ("/", "Council delays its vote on the bridge again", False),
]
