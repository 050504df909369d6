<?php
// Adds the authors, pages and posts, and keeps a copy of the posts for switch.php.

require __DIR__ . '/config.php';
define('WP_IMPORTING', true);
require ABSPATH . 'wp-settings.php';
require ABSPATH . 'wp-admin/includes/taxonomy.php';

function rig_jpeg($path, $width, $height) {
    static $made = [];
    if (!isset($made[$width])) {
        $image = imagecreate($width, $height);
        imagecolorallocate($image, 128, 128, 128);
        ob_start();
        imagejpeg($image);
        $made[$width] = ob_get_clean();
    }
    file_put_contents($path, $made[$width]);
}

function rig_add_featured_image($id, $date) {
    $stem = wp_upload_dir($date)['path'] . "/photo-$id";
    rig_jpeg("$stem.jpg", 1200, 675);
    $sizes = [];
    foreach (['medium' => [300, 169], 'large' => [1024, 576]] as $name => [$width, $height]) {
        rig_jpeg($file = "$stem-{$width}x$height.jpg", $width, $height);
        $sizes[$name] = ['file' => basename($file), 'width' => $width, 'height' => $height, 'mime-type' => 'image/jpeg'];
    }
    $fields = ['post_title' => "photo-$id", 'post_mime_type' => 'image/jpeg', 'post_date' => $date];
    $image = rig_checked(wp_insert_attachment($fields, "$stem.jpg", $id, true, false));
    $file = _wp_relative_upload_path("$stem.jpg");
    wp_update_attachment_metadata($image, ['width' => 1200, 'height' => 675, 'file' => $file, 'sizes' => $sizes]);
    update_post_meta($id, '_thumbnail_id', $image);
}

$site = rig_arguments();
kses_remove_filters();
wp_defer_term_counting(true);
$wpdb->query('START TRANSACTION');
rig_jpeg(wp_upload_dir()['basedir'] . '/depot.jpg', 1200, 675);

$authors = [];
foreach ($site['authors'] as $name) {
    $user = ['user_login' => sanitize_title($name), 'user_pass' => wp_generate_password(), 'role' => 'author'];
    $authors[$name] = rig_checked(wp_insert_user(wp_slash($user + ['display_name' => $name])));
}

// Pages are fresh, so that a crawler which takes one for a story is caught.
foreach ($site['pages'] as $title => $content) {
    $page = ['post_type' => 'page', 'post_status' => 'publish', 'post_author' => 1, 'post_title' => $title];
    $date = wp_date('Y-m-d H:i:s', time() - 20 * HOUR_IN_SECONDS);
    rig_checked(wp_insert_post($page + ['post_content' => $content, 'post_date' => $date], true));
}

$sections = [];
foreach ($site['posts'] as $row) {
    $date = get_date_from_gmt($row['published']);
    $sections[$row['section']] ??= rig_checked(wp_create_category($row['section']));
    $id = rig_checked(wp_insert_post(wp_slash([
        'post_status' => 'publish',  // WordPress makes it "future" where the date asks for that
        'post_title' => $row['title'],
        'post_name' => $row['slug'],
        'post_content' => $row['content'],
        'post_author' => $authors[$row['author']],
        'post_date' => $date,
        'post_date_gmt' => $row['published'],
        'post_password' => $row['case'] === 'protected' ? 'embargo' : '',
        'post_category' => [$sections[$row['section']]],
        'meta_input' => ['_case' => $row['case'], '_for_subscribers' => (int) $row['for_subscribers']],
    ]), true));
    wp_set_post_tags($id, $row['tags']);
    if ($row['modified'] !== $row['published']) {
        $times = ['post_modified' => get_date_from_gmt($row['modified']), 'post_modified_gmt' => $row['modified']];
        $wpdb->update($wpdb->posts, $times, ['ID' => $id]);
    }
    if ($row['case'] === 'sticky') {
        stick_post($id);
    }
    if ($row['image']) {
        rig_add_featured_image($id, $date);
    }
    foreach ($row['comments'] as $number => $words) {
        $time = strtotime("$row[published] UTC") + 900 * ($number + 1);
        wp_insert_comment([
            'comment_post_ID' => $id,
            'comment_author' => ['Hank Sorley', 'Bea Tolliver'][$number % 2],
            'comment_content' => $words,
            'comment_date' => wp_date('Y-m-d H:i:s', $time),
        ]);
    }
}

wp_defer_term_counting(false);
$wpdb->query('COMMIT');
foreach ([$wpdb->posts, $wpdb->postmeta, $wpdb->comments] as $table) {
    $wpdb->query("CREATE TABLE filled_$table AS SELECT * FROM $table");
}
