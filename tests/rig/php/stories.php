<?php
// Prints every published story as JSON, newest first.

require __DIR__ . '/config.php';
require ABSPATH . 'wp-settings.php';

$posts = get_posts(['post_type' => ['post', 'story'], 'numberposts' => -1]);
_prime_post_caches(array_filter(array_map('get_post_thumbnail_id', $posts)));

echo json_encode(array_map(fn($post) => [
    'key' => $post->ID,
    'url' => get_permalink($post),
    'title' => $post->post_title,
    'published' => "$post->post_date_gmt+00:00",
    'author' => get_userdata($post->post_author)->display_name,
    'content' => $post->post_content,
    'image' => wp_get_attachment_url(get_post_thumbnail_id($post)) ?: null,
    'categories' => array_map(
        fn($term) => html_entity_decode($term->name),
        [...get_the_category($post->ID), ...(get_the_tags($post) ?: [])],
    ),
    'case' => $post->_case,
    'protected' => $post->post_password !== '',
    'for_subscribers' => rig_is_for_subscribers($post),
], $posts));
