<?php
// Plugin: a paywall that cuts pages and feeds short and, as many do, forgets the API.

if (!rig_setup('paywall')) {
    return;
}

add_filter('the_content', function ($html) {
    if (defined('REST_REQUEST') || !rig_is_for_subscribers(get_post())) {
        return $html;
    }
    $free = array_slice(explode('</p>', $html), 0, (int) getenv('RIG_FREE_PARAGRAPHS'));
    $notice = '<div class="paywall-notice"><p>Subscribe to continue reading. Already a subscriber? '
        . '<a href="' . esc_url(wp_login_url()) . '">Log in</a>.</p></div>';
    return implode('</p>', $free) . '</p>' . (is_singular() ? $notice : '');
}, 20);
