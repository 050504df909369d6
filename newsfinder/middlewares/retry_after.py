"""Heeds a site that says "wait" or "prove that you are human"."""

from scrapy import Request
from scrapy.http import Response

from newsfinder import clock
from newsfinder.extract.replies import is_challenge, retry_after
from newsfinder.middlewares.base import Middleware, header
from newsfinder.middlewares.budgets import SHORT_WAIT
from newsfinder.middlewares.failures import Refused

# Seconds after a 429 that names no time. They grow with the number of addresses that have answered so, and for a
# platform with the number of its sites, as one address may answer 429 for ever.
UNSTATED_WAITS = (5, 15, 900)


class RetryAfter(Middleware):
    """Only holds the site's budget. The retry middleware asks again, and the pacing makes that request wait."""

    def process_response(self, request: Request, response: Response) -> Response:
        status, pacing = response.status, self.session.pacing
        if is_challenge(status, header(response, "cf-mitigated"), response.body):
            raise Refused("a challenge page", status)
        site, wait = pacing.site(request.url), retry_after(header(response, "Retry-After"), clock.now())
        if status >= 500 and wait is not None:
            pacing.hold(site, wait, rate_limited=False)
        for budget, asker in ((site, request.url), (site.shared, site.name)):
            if budget and status == 429:
                budget.limited.add(asker)
                unstated = UNSTATED_WAITS[min(len(budget.limited), len(UNSTATED_WAITS)) - 1]
                seconds = unstated if wait is None else wait
                is_one_site = budget is site.shared and len(budget.limited) == 1
                if is_one_site and seconds > SHORT_WAIT:  # a platform is given up only on the word of a second site
                    seconds = unstated
                pacing.hold(budget, seconds, rate_limited=not (is_one_site and "retry_times" in request.meta))
            elif budget and status < 400:
                budget.limited.clear()
        return response
