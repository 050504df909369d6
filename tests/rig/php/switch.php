<?php
// Puts the posts back as they were filled, and sets the options of the set-up.

require __DIR__ . '/config.php';
require ABSPATH . 'wp-settings.php';

foreach ([$wpdb->posts, $wpdb->postmeta, $wpdb->comments] as $table) {
    $wpdb->query("DELETE FROM $table");
    $wpdb->query("INSERT INTO $table SELECT * FROM filled_$table");
}
// The site was filled at another address.
$filled_at = rig_arguments()['filled_at'];
foreach (['guid', 'post_content'] as $column) {
    $update = "UPDATE $wpdb->posts SET $column = REPLACE($column, %s, %s)";
    $wpdb->query($wpdb->prepare($update, $filled_at, WP_HOME));
}
if (rig_setup('own_type')) {
    // A few stay ordinary posts, so that the API's list of posts looks alive.
    $wpdb->query("UPDATE $wpdb->posts SET post_type = 'story' WHERE post_type = 'post' AND ID % 7 != 0");
}

rig_checked(wp_get_theme(rig_setup('theme'))->exists());
switch_theme(rig_setup('theme'));
update_option('permalink_structure', rig_setup('permalinks'));
update_option('rss_use_excerpt', (int) rig_setup('excerpts'));
