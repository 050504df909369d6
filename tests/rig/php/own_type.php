<?php
// Plugin: stories have a post type of their own, which the homepage, the archives and the feeds show beside posts.

if (!rig_setup('own_type')) {
    return;
}

add_action('init', fn() => register_post_type('story', [
    'label' => 'Stories',
    'public' => true,
    'show_in_rest' => rig_setup('own_type') === 'in-api',
    'rest_base' => 'stories',
    'taxonomies' => ['category', 'post_tag'],
    'supports' => ['title', 'editor', 'author', 'thumbnail', 'excerpt', 'comments'],
]));

add_action('pre_get_posts', function ($query) {
    if ($query->is_main_query() && !$query->is_singular() && ($query->is_home() || $query->is_archive() || $query->is_feed())) {
        $query->set('post_type', ['post', 'story']);
    }
});
