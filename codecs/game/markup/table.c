/* The markup of the client of July 2026. When the game changes, only this file does.
 *
 * Types without a row are Boolean, Number, String, Char, Color, Any, and three kinds of string: a
 * Path from the .ui file, an AssetPath from Common/, and an ItemKey. The client rounds a fraction
 * where it wants an integer, so those are Numbers too. */
#include "codecs/game/markup/types.h"

/* clang-format off */

/* Members that several types have. */
#define KEY_BUTTON \
    "ActionName:String Alignment:ActionButtonAlignment BindingModifier1Label:String " \
    "BindingModifier2Label:String IsAvailable:Boolean IsHoldBinding:Boolean " \
    "KeyBindingLabel:String "
#define BUTTON \
    "Disabled:Boolean LayoutMode:LayoutMode Style:ButtonStyle "
#define CONTAINER \
    "LayoutMode:LayoutMode ScrollbarStyle:ScrollbarStyle "
#define INPUT \
    "AutoFocus:Boolean AutoSelectAll:Boolean Decoration:InputFieldDecorationStyle " \
    "IsReadOnly:Boolean MaxLength:Number PlaceholderStyle:InputFieldStyle " \
    "Style:InputFieldStyle "
#define LINES \
    "AutoGrow:Boolean ContentPadding:Padding MaxLines:Number MaxVisibleLines:Number " \
    "PlaceholderText:String ScrollbarStyle:ScrollbarStyle Value:String "
#define RANGE \
    "Max:Number Min:Number Step:Number Value:Number "
#define SLIDER_FIELD \
    "NumberFieldContainerAnchor:Anchor NumberFieldDefaultValue:Number " \
    "NumberFieldMaxDecimalPlaces:Number NumberFieldStyle:InputFieldStyle " \
    "NumberFieldSuffix:String SliderStyle:SliderStyle "
#define CAPTION \
    "Text:String TextSpans:LabelSpan[] "
#define SIDES \
    "Bottom:Number Full:Number Horizontal:Number Left:Number Right:Number Top:Number " \
    "Vertical:Number "
#define BACKGROUNDS \
    "DefaultBackground:PatchStyle DisabledBackground:PatchStyle HoveredBackground:PatchStyle " \
    "PressedBackground:PatchStyle "
#define STATES(type) \
    "Default:" type " Disabled:" type " Hovered:" type " Pressed:" type " Sounds:ButtonSounds "

#define PARENT(name, members) { name, members, CLASS_ELEMENT, true }
#define LEAF(name, members) { name, members, CLASS_ELEMENT, false }
#define OBJECT(name, members) { name, members, CLASS_OBJECT, false }
#define ENUM(name, members) { name, members, CLASS_ENUM, false }

const struct markup_type markup_any_element = PARENT("an element",
    "Anchor:Anchor AutoScrollDown:Boolean Background:PatchStyle ContentHeight:Number "
    "ContentWidth:Number FlexWeight:Number HitTestVisible:Boolean KeepScrollPosition:Boolean "
    "MaskTexturePath:Path MouseWheelScrollBehaviour:MouseWheelScrollBehaviourType "
    "OutlineColor:Color OutlineSize:Number Overscroll:Boolean Padding:Padding "
    "TextTooltipShowDelay:Number TextTooltipStyle:TextTooltipStyle TooltipText:String "
    "TooltipTextSpans:LabelSpan[] Visible:Boolean ");

const struct markup_type markup_types[] = {
    PARENT("AssetImage", "AssetPath:AssetPath "),
    PARENT("Button", BUTTON),
    PARENT("CharacterPreviewComponent", ""),
    PARENT("CheckBoxContainer", CONTAINER),
    PARENT("DropdownBox",
        "Disabled:Boolean DisplayNonExistingValue:Boolean Entries:Any[] ForcedLabel:String "
        "IsReadOnly:Boolean MaxSelection:Number NoItemsText:String PanelTitleText:String "
        "SelectedValues:String[] ShowLabel:Boolean ShowSearchInput:Boolean "
        "Style:DropdownBoxStyle Value:String "),
    PARENT("DynamicPane", CONTAINER
        "MinSize:Number ResizeAt:ResizeType ResizerBackground:PatchStyle ResizerSize:Number "),
    PARENT("DynamicPaneContainer", CONTAINER),
    PARENT("Group", CONTAINER),
    PARENT("ItemPreviewComponent", "ItemId:ItemKey ItemScale:Number "),
    PARENT("ItemSlotButton", BUTTON),
    PARENT("MenuItem", CAPTION
        "Disabled:Boolean Icon:PatchStyle IconAnchor:Anchor IsSelected:Boolean "
        "PopupStyle:PopupStyle SelectedStyle:TextButtonStyle Style:TextButtonStyle "),
    PARENT("Panel", CONTAINER),
    PARENT("ReorderableList", CONTAINER
        "DropIndicatorAnchor:Anchor DropIndicatorBackground:PatchStyle "),
    PARENT("ReorderableListGrip", CONTAINER "IsDragEnabled:Boolean "),
    PARENT("TabNavigation",
        "AllowUnselection:Boolean SelectedTab:String Style:TabNavigationStyle Tabs:Tab[] "),
    PARENT("ToggleButton",
        "CheckedStyle:ToggleButtonStyle Disabled:Boolean IsChecked:Boolean "
        "Style:ToggleButtonStyle "),

    LEAF("ActionButton", KEY_BUTTON BUTTON),
    LEAF("BackButton", KEY_BUTTON BUTTON),
    LEAF("BlockSelector", "Capacity:Number Style:BlockSelectorStyle Value:String "),
    LEAF("CheckBox", "Disabled:Boolean Style:CheckBoxStyle Value:Boolean "),
    LEAF("CircularProgressBar", "Color:Color Value:Number "),
    LEAF("CodeEditor", INPUT LINES
        "Language:CodeEditorLanguage LineNumberBackground:PatchStyle LineNumberPadding:Number "
        "LineNumberTextColor:Color LineNumberWidth:Number "),
    LEAF("ColorOptionGrid",
        "ColorOptions:Any[] ColorsPerRow:Number Selected:Any Style:ColorOptionGridStyle "),
    LEAF("ColorPicker",
        "DisplayTextField:Boolean Format:ColorFormat ResetTransparencyWhenChangingColor:Boolean "
        "Style:ColorPickerStyle Value:Color "),
    LEAF("ColorPickerDropdownBox",
        "Color:Color DisplayTextField:Boolean Format:ColorFormat IsReadOnly:Boolean "
        "ResetTransparencyWhenChangingColor:Boolean Style:ColorPickerDropdownBoxStyle "),
    LEAF("CompactTextField", INPUT
        "CollapseSound:SoundStyle CollapsedWidth:Number ExpandSound:SoundStyle "
        "ExpandedWidth:Number PasswordChar:Char PlaceholderText:String Value:String "),
    LEAF("DropdownEntry", BUTTON "Selected:Boolean Text:String Value:String "),
    LEAF("FloatSlider", RANGE "Style:SliderStyle "),
    LEAF("FloatSliderNumberField", RANGE SLIDER_FIELD),
    LEAF("HotkeyLabel",
        "InputBindingKey:String InputBindingKeyPrefix:String "
        "InputBindingKeyPrefixBinding:String "),
    LEAF("ItemGrid",
        "AdjacentInfoPaneGridWidth:Number AllowMaxStackDraggableItems:Boolean "
        "AreItemsDraggable:Boolean DisplayItemQuantity:Boolean "
        "InfoDisplay:ItemGridInfoDisplayMode InventorySectionId:Number "
        "ItemStacks:ClientItemStack[] RenderItemQualityBackground:Boolean "
        "ScrollbarStyle:ScrollbarStyle ShowScrollbar:Boolean Slots:ItemGridSlot[] "
        "SlotsPerRow:Number Style:ItemGridStyle "),
    LEAF("ItemIcon", "ItemId:ItemKey ShowItemTooltip:Boolean "),
    LEAF("ItemSlot",
        "ItemId:ItemKey Quantity:Number ShowDurabilityBar:Boolean ShowQualityBackground:Boolean "
        "ShowQuantity:Boolean "),
    LEAF("Label", CAPTION "Style:LabelStyle "),
    LEAF("LabeledCheckBox", "Disabled:Boolean Style:LabeledCheckBoxStyle Value:Boolean "),
    LEAF("MultilineTextField", INPUT LINES),
    LEAF("NumberField", INPUT "Format:NumberFieldFormat PasswordChar:Char Value:Number "),
    LEAF("ProgressBar",
        "Alignment:ProgressBarAlignment Bar:PatchStyle BarTexturePath:Path "
        "Direction:ProgressBarDirection EffectHeight:Number EffectOffset:Number "
        "EffectTexturePath:Path EffectWidth:Number Value:Number "),
    LEAF("SceneBlur", ""),
    LEAF("Slider", RANGE "IsReadOnly:Boolean Style:SliderStyle "),
    LEAF("SliderNumberField", RANGE SLIDER_FIELD),
    LEAF("Sprite",
        "Angle:Number AutoPlay:Boolean Frame:SpriteFrame FramesPerSecond:Number "
        "IsPlaying:Boolean RepeatCount:Number TexturePath:Path "),
    LEAF("TabButton", BUTTON
        "Icon:PatchStyle IconAnchor:Anchor IconSelected:PatchStyle Id:String Text:String "),
    LEAF("TextButton", CAPTION "Disabled:Boolean Style:TextButtonStyle "),
    LEAF("TextField", INPUT "PasswordChar:Char PlaceholderText:String Value:String "),
    LEAF("TimerLabel", CAPTION
        "Direction:TimerDirection Paused:Boolean Seconds:Number Style:LabelStyle "),

    OBJECT("Anchor", SIDES "Height:Number MaxWidth:Number MinWidth:Number Width:Number "),
    OBJECT("BlockSelectorStyle",
        "ItemGridStyle:ItemGridStyle SlotDeleteIcon:PatchStyle SlotDropIcon:PatchStyle "
        "SlotHoverOverlay:PatchStyle "),
    OBJECT("ButtonSounds", "Activate:SoundStyle Context:SoundStyle MouseHover:SoundStyle "),
    OBJECT("ButtonStyle", STATES("ButtonStyleState")),
    OBJECT("ButtonStyleState", "Background:PatchStyle "),
    OBJECT("CheckBoxStyle", "Checked:CheckBoxStyleState Unchecked:CheckBoxStyleState "),
    OBJECT("CheckBoxStyleState", BACKGROUNDS "ChangedSound:SoundStyle HoveredSound:SoundStyle "),
    OBJECT("ClientItemStack",
        "Durability:Number Id:String MaxDurability:Number Metadata:Any "
        "OverrideDroppedItemAnimation:Boolean Quantity:Number "),
    OBJECT("ColorOptionGridStyle",
        "FrameBackground:PatchStyle HighlightBackground:PatchStyle HighlightOffsetLeft:Number "
        "HighlightOffsetTop:Number HighlightSize:Number MaskTexturePath:Path OptionSize:Number "
        "OptionSpacingHorizontal:Number OptionSpacingVertical:Number Sounds:ButtonSounds "),
    OBJECT("ColorPickerDropdownBoxStateBackground",
        "Default:PatchStyle Hovered:PatchStyle Pressed:PatchStyle "),
    OBJECT("ColorPickerDropdownBoxStyle",
        "ArrowAnchor:Anchor ArrowBackground:ColorPickerDropdownBoxStateBackground "
        "Background:ColorPickerDropdownBoxStateBackground ColorPickerStyle:ColorPickerStyle "
        "Overlay:ColorPickerDropdownBoxStateBackground PanelBackground:PatchStyle "
        "PanelHeight:Number PanelOffset:Number PanelPadding:Padding PanelWidth:Number "
        "Sounds:ButtonSounds "),
    OBJECT("ColorPickerStyle",
        "ButtonBackground:PatchStyle ButtonFill:PatchStyle OpacitySelectorBackground:PatchStyle "
        "TextFieldDecoration:InputFieldDecorationStyle TextFieldHeight:Number "
        "TextFieldInputStyle:InputFieldStyle TextFieldPadding:Padding "),
    OBJECT("DropdownBoxSearchInputStyle",
        "Anchor:Anchor Background:PatchStyle ClearButtonStyle:InputFieldButtonStyle "
        "Icon:InputFieldIcon Padding:Padding PlaceholderStyle:InputFieldStyle "
        "PlaceholderText:String Style:InputFieldStyle "),
    OBJECT("DropdownBoxSounds", "Activate:SoundStyle Close:SoundStyle MouseHover:SoundStyle "),
    OBJECT("DropdownBoxStyle", BACKGROUNDS
        "ArrowHeight:Number ArrowWidth:Number DefaultArrowTexturePath:Path "
        "DisabledArrowTexturePath:Path DisabledLabelStyle:LabelStyle EntriesInViewport:Number "
        "EntryHeight:Number EntryIconBackground:PatchStyle EntryIconHeight:Number "
        "EntryIconWidth:Number EntryLabelStyle:LabelStyle EntrySounds:ButtonSounds "
        "FocusOutlineColor:Color FocusOutlineSize:Number HorizontalEntryPadding:Number "
        "HorizontalPadding:Number HoveredArrowTexturePath:Path "
        "HoveredEntryBackground:PatchStyle IconHeight:Number IconTexturePath:Path "
        "IconWidth:Number LabelStyle:LabelStyle NoItemsLabelStyle:LabelStyle "
        "PanelAlign:DropdownBoxAlign PanelBackground:PatchStyle PanelOffset:Number "
        "PanelPadding:Number PanelScrollbarStyle:ScrollbarStyle PanelTitleLabelStyle:LabelStyle "
        "PanelWidth:Number PressedArrowTexturePath:Path PressedEntryBackground:PatchStyle "
        "SearchInputStyle:DropdownBoxSearchInputStyle SelectedEntryIconBackground:PatchStyle "
        "SelectedEntryLabelStyle:LabelStyle Sounds:DropdownBoxSounds "),
    OBJECT("InputFieldButtonStyle",
        "Height:Number HoveredTexture:PatchStyle Offset:Number PressedTexture:PatchStyle "
        "Side:InputFieldButtonSide Texture:PatchStyle Width:Number "),
    OBJECT("InputFieldDecorationStyle",
        "Default:InputFieldDecorationStyleState Focused:InputFieldDecorationStyleState "),
    OBJECT("InputFieldDecorationStyleState",
        "Background:PatchStyle ClearButtonStyle:InputFieldButtonStyle Icon:InputFieldIcon "
        "OutlineColor:Color OutlineSize:Number "
        "ToggleVisibilityButtonStyle:InputFieldButtonStyle "),
    OBJECT("InputFieldIcon",
        "Height:Number Offset:Number Side:InputFieldIconSide Texture:PatchStyle Width:Number "),
    OBJECT("InputFieldStyle",
        "FontName:Font FontSize:Number RenderBold:Boolean RenderItalics:Boolean "
        "RenderUppercase:Boolean TextColor:Color "),
    OBJECT("ItemGridSlot",
        "Background:PatchStyle Description:String ExtraOverlays:PatchStyle[] Icon:PatchStyle "
        "InventorySlotIndex:Number IsActivatable:Boolean IsItemIncompatible:Boolean "
        "IsItemUncraftable:Boolean ItemStack:ClientItemStack Name:String Overlay:PatchStyle "
        "SkipItemQualityBackground:Boolean "),
    OBJECT("ItemGridStyle",
        "BrokenSlotBackgroundOverlay:PatchStyle BrokenSlotIconOverlay:PatchStyle "
        "CursedIconAnchor:Anchor CursedIconPatch:PatchStyle DefaultItemIcon:PatchStyle "
        "DurabilityBar:Path DurabilityBarAnchor:Anchor DurabilityBarBackground:PatchStyle "
        "DurabilityBarColorEnd:Color DurabilityBarColorStart:Color "
        "ItemStackActivateSound:SoundStyle ItemStackHoveredSound:SoundStyle "
        "QuantityPopupSlotOverlay:PatchStyle SlotBackground:PatchStyle SlotIconSize:Number "
        "SlotSize:Number SlotSpacing:Number "),
    OBJECT("LabelSpan",
        "Color:Color IsBold:Boolean IsItalics:Boolean IsMonospace:Boolean IsUnderlined:Boolean "
        "IsUppercase:Boolean Link:String OutlineColor:Color Params:Any Text:String "),
    OBJECT("LabelStyle",
        "Alignment:LabelAlignment FontName:Font FontSize:Number "
        "HorizontalAlignment:LabelAlignment LetterSpacing:Number "
        "MinShrinkTextToFitFontSize:Number OutlineColor:Color RenderBold:Boolean "
        "RenderItalics:Boolean RenderUnderlined:Boolean RenderUppercase:Boolean "
        "ShrinkTextToFit:Boolean TextColor:Color VerticalAlignment:LabelAlignment Wrap:Boolean "),
    OBJECT("LabeledCheckBoxStyle",
        "Checked:LabeledCheckBoxStyleState Unchecked:LabeledCheckBoxStyleState "),
    OBJECT("LabeledCheckBoxStyleState", BACKGROUNDS
        "ChangedSound:SoundStyle DefaultLabelStyle:LabelStyle DisabledLabelStyle:LabelStyle "
        "HoveredLabelStyle:LabelStyle HoveredSound:SoundStyle PressedLabelStyle:LabelStyle "
        "Text:String "),
    OBJECT("NumberFieldFormat",
        "DefaultValue:Number MaxDecimalPlaces:Number MaxValue:Number MinValue:Number "
        "Step:Number Suffix:String "),
    OBJECT("Padding", SIDES),
    OBJECT("PatchStyle",
        "Anchor:Anchor Area:Padding Border:Number Color:Color HorizontalBorder:Number "
        "TexturePath:Path VerticalBorder:Number "),
    OBJECT("PopupStyle",
        "Background:PatchStyle ButtonPadding:Padding ButtonStyle:SubMenuItemStyle "
        "Padding:Padding SelectedButtonStyle:SubMenuItemStyle TooltipStyle:TextTooltipStyle "
        "Width:Number "),
    OBJECT("ScrollbarStyle",
        "Background:PatchStyle DraggedHandle:PatchStyle Handle:PatchStyle "
        "HoveredHandle:PatchStyle OnlyVisibleWhenHovered:Boolean Size:Number Spacing:Number "),
    OBJECT("SliderStyle",
        "Background:PatchStyle Fill:PatchStyle Handle:PatchStyle HandleHeight:Number "
        "HandleWidth:Number Sounds:ButtonSounds "),
    OBJECT("SoundStyle",
        "MaxPitch:Number MinPitch:Number SoundPath:Path StopExistingPlayback:Boolean "
        "Volume:Number "),
    OBJECT("SpriteFrame", "Count:Number Height:Number PerRow:Number Width:Number "),
    OBJECT("SubMenuItemStyle", STATES("SubMenuItemStyleState")),
    OBJECT("SubMenuItemStyleState",
        "Background:PatchStyle BindingLabelStyle:LabelStyle LabelMaskTexturePath:Path "
        "LabelStyle:LabelStyle "),
    OBJECT("Tab",
        "Icon:PatchStyle IconAnchor:Anchor IconSelected:PatchStyle Id:String Text:String "
        "TooltipText:String "),
    OBJECT("TabNavigationStyle",
        "SelectedTabStyle:TabStyle SeparatorAnchor:Anchor SeparatorBackground:PatchStyle "
        "TabSounds:ButtonSounds TabStyle:TabStyle "),
    OBJECT("TabStyle", "Default:TabStyleState Hovered:TabStyleState Pressed:TabStyleState "),
    OBJECT("TabStyleState",
        "Anchor:Anchor Background:PatchStyle ContentMaskTexturePath:Path FlexWeight:Number "
        "IconAnchor:Anchor IconOpacity:Number LabelStyle:LabelStyle Overlay:PatchStyle "
        "Padding:Padding TooltipStyle:TextTooltipStyle "),
    OBJECT("TextButtonStyle", STATES("TextButtonStyleState")),
    OBJECT("TextButtonStyleState",
        "Background:PatchStyle LabelMaskTexturePath:Path LabelStyle:LabelStyle "),
    OBJECT("TextTooltipStyle",
        "Alignment:TooltipAlignment Background:PatchStyle LabelStyle:LabelStyle MaxWidth:Number "
        "Padding:Padding "),
    OBJECT("ToggleButtonStyle", STATES("ToggleButtonStyleState")),
    OBJECT("ToggleButtonStyleState", "Background:PatchStyle "),

    ENUM("ActionButtonAlignment", "Left Right "),
    ENUM("CodeEditorLanguage", "Json Text "),
    ENUM("ColorFormat", "Rgb RgbShort Rgba "),
    ENUM("DropdownBoxAlign", "Bottom Left Right Top "),
    ENUM("Font", "Default Mono Secondary "),
    ENUM("InputFieldButtonSide", "Left Right "),
    ENUM("InputFieldIconSide", "Left Right "),
    ENUM("ItemGridInfoDisplayMode", "Adjacent None Tooltip "),
    ENUM("LabelAlignment", "Center End Start "),
    ENUM("LayoutMode",
        "Bottom BottomScrolling Center CenterMiddle Full Left LeftCenterWrap LeftScrolling "
        "Middle MiddleCenter Right RightScrolling Top TopScrolling "),
    ENUM("MouseWheelScrollBehaviourType", "Default HorizontalOnly VerticalOnly "),
    ENUM("ProgressBarAlignment", "Horizontal Vertical "),
    ENUM("ProgressBarDirection", "End Start "),
    ENUM("ResizeType", "End None Start "),
    ENUM("TimerDirection", "CountDown CountUp "),
    ENUM("TooltipAlignment", "BottomLeft BottomRight TopLeft TopRight "),
    { 0 },
};
