<?php
// What an editor does in the dashboard.

require __DIR__ . '/config.php';
require ABSPATH . 'wp-settings.php';

$edit = rig_arguments();
kses_remove_filters();
add_filter('wp_untrash_post_status', 'wp_untrash_post_set_previous_status', 10, 3);

match ($edit['action']) {
    'flush' => flush_rewrite_rules(false),
    'append' => rig_checked(wp_update_post(wp_slash([
        'ID' => $edit['id'],
        'post_content' => get_post($edit['id'])->post_content . "\n\n" . $edit['html'],
    ]), true)),
    'trash' => rig_checked(wp_trash_post($edit['id'])),
    'untrash' => rig_checked(wp_untrash_post($edit['id'])),
    'reslug' => rig_checked(wp_update_post(['ID' => $edit['id'], 'post_name' => $edit['slug']], true)),
};
