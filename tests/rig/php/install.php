<?php
// Makes the database and runs WordPress's installer.

require __DIR__ . '/config.php';
(new mysqli('localhost', DB_USER, DB_PASSWORD, null, 0, getenv('RIG_SOCKET')))->query('CREATE DATABASE ' . DB_NAME);

// The installer would send a mail.
function wp_new_blog_notification() {}

define('WP_INSTALLING', true);
require ABSPATH . 'wp-settings.php';
require ABSPATH . 'wp-admin/includes/upgrade.php';

$site = rig_arguments();
add_filter('pre_http_request', fn() => new WP_Error('offline'));
wp_install($site['name'], 'admin', 'admin@courier.invalid', true, '', wp_generate_password());
update_option('blogdescription', 'News of the valley since 1948');
update_option('timezone_string', $site['zone']);
update_option('show_avatars', 0);
foreach (get_posts(['post_type' => ['post', 'page'], 'post_status' => 'any']) as $sample) {
    wp_delete_post($sample->ID, true);
}
