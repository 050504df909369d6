<?php
// Plugin: hides or closes the feeds, the sitemaps and the API, with the hooks that security plugins use.

function rig_advertises($source) {
    return !in_array(rig_setup($source), ['unlisted', 'off']);
}

function rig_answers($source) {
    return !in_array(rig_setup($source), ['closed', 'off']);
}

if (!rig_advertises('feeds')) {
    remove_action('wp_head', 'feed_links', 2);
    remove_action('wp_head', 'feed_links_extra', 3);
}
if (!rig_advertises('sitemaps')) {
    add_filter('robots_txt', fn($text) => preg_replace('/^Sitemap:.*\n/m', '', $text), 20);
}
if (!rig_advertises('api')) {
    remove_action('wp_head', 'rest_output_link_wp_head');
    remove_action('wp_head', 'wp_oembed_add_discovery_links');
    remove_action('wp_head', 'rsd_link');
    remove_action('template_redirect', 'rest_output_link_header', 11);
}

add_action('template_redirect', function () {
    $is_sitemap = get_query_var('sitemap') || get_query_var('sitemap-stylesheet');
    if ((is_feed() && !rig_answers('feeds')) || ($is_sitemap && !rig_answers('sitemaps'))) {
        header('Content-Type: text/html; charset=UTF-8');
        wp_die('There is nothing at this address.', 'Not found', 404);
    }
}, 0);
if (rig_setup('sitemaps') === 'off') {
    add_filter('wp_sitemaps_enabled', '__return_false');
}
if (!rig_answers('api')) {
    add_filter(
        'rest_authentication_errors',
        fn() => new WP_Error('rest_not_logged_in', 'You are not currently logged in.', ['status' => 401]),
    );
}

if (rig_setup('robots_forbid_api')) {
    $rules = "Disallow: /wp-json\nDisallow: /*rest_route=\n";
    add_filter('robots_txt', fn($text) => str_replace("User-agent: *\n", "User-agent: *\n$rules", $text));
}
